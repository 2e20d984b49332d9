"""The command line. Status 0: all is well; 1: the work was done and found something; 2: it could not start."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from .. import __version__
from ..errors import CannotStart

# Each command is loaded when it is asked for, to keep start-up short.
_COMMANDS = ["convert", "verify", "check", "explain", "weights", "doctor"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            return None
        return getattr(importlib.import_module(f".{cmd_name}", __name__), cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", prog_name="paddleport")
def paddleport() -> None:
    """Convert PyTorch code to PaddlePaddle. Converted code gives torch's answer, or stops and says why.

    \b
      paddleport convert my_project -o my_project_paddle
      paddleport verify my_project my_project_paddle -- train.py

    PaConvert's options work too: paddleport -i SRC -o OUT.
    """


def main() -> None:
    # A command makes many small objects and few cycles, and looking for cycles takes a tenth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    command: click.Command = paddleport
    if sys.argv[1:] and sys.argv[1].startswith("-") and sys.argv[1] not in ("-h", "--help", "-V", "--version"):
        from .paconvert import paconvert as command
    try:
        command(prog_name="paddleport")
    except (CannotStart, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
