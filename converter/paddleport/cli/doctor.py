from __future__ import annotations

import importlib.util
import subprocess
import sys

import click

from paddleport_mappings.libraries import RUNTIME

from .. import __version__
from ..errors import CannotStart


@click.command(short_help="Check the runtime on this machine's accelerator.")
@click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
@click.option("--device", help="cpu, cuda or cuda:N. By default the first card, or the CPU if there is none.")
def doctor(patterns: tuple[str, ...], device: str | None) -> None:
    """Run operations, layers, autocast and training steps on an accelerator, and compare them with the CPU.

    A PATTERN chooses the checks whose names hold it. In a converted project, where paddleport need not be installed,
    `python -m paddleport_rt.doctor` does the same.
    """
    if importlib.util.find_spec("paddle") is None:
        raise CannotStart("doctor needs Paddle: install the build for your device")
    click.echo(f"paddleport {__version__}")
    options = [f"--device={device}"] if device else []
    sys.exit(subprocess.call([sys.executable, "-m", f"{RUNTIME}.doctor", *options, "--", *patterns]))
