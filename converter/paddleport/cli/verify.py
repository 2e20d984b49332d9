from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from ..verify import api
from ..verify.describing import describe, describe_traces
from .options import report_option
from .progress import progress_bar


@click.command(short_help="Run the original and its conversion, and name the first line that differs.")
@click.argument("source", metavar="SRC")
@click.argument("output", metavar="OUT")
@click.argument("command", metavar="-- SCRIPT [ARGS]...", nargs=-1)
@click.option("--steps", type=click.IntRange(min=1), metavar="N", help="Stop after N optimizer steps.")
@click.option(
    "--engine",
    type=click.Choice(api.ENGINES),
    help="What runs the conversion. numpy has tensors only: no autograd, layers or devices. "
    "[default: paddle, or numpy where Paddle is not installed]",
)
@click.option("--keep-going", is_flag=True, help="List each independent divergence, and not only the first.")
@click.option("--record", metavar="FILE", help="Run only the original, and record it.")
@click.option("--against", metavar="FILE", help="Run only the conversion, against a recording.")
@click.option("--torch-python", metavar="PYTHON", help="The Python that has torch. [default: this one]")
@click.option("--paddle-python", metavar="PYTHON", help="The Python that has Paddle. [default: this one]")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    default=api.DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="For each side.",
)
@click.option(
    "--max-size",
    type=click.IntRange(min=1),
    default=api.DEFAULT_LIMIT_MIB,
    show_default=True,
    metavar="MIB",
    help="Stop when the recording is this large.",
)
@report_option
def verify(
    source: str,
    output: str,
    command: tuple[str, ...],
    steps: int | None,
    engine: str | None,
    keep_going: bool,
    record: str | None,
    against: str | None,
    torch_python: str | None,
    paddle_python: str | None,
    timeout: float,
    max_size: int,
    reports: tuple[Path, ...],
) -> None:
    """Run a program on torch in SRC and on Paddle in OUT, with the same random numbers, and compare them.

    \b
      paddleport verify SRC OUT --steps 5 -- train.py --batch-size 8
      paddleport verify SRC OUT -- -m pytest tests

    SRC and OUT stay as they are, whatever the program writes there. `# paddleport: no-verify` exempts a line.

    Status 0: compared, and the same. 1: a divergence, a failure on Paddle, or nothing compared. 2: could not check.
    """
    if record and (against or reports or engine):
        raise click.UsageError("--record compares nothing, so it takes no --against, --engine or --report")
    if against and steps:
        raise click.UsageError("a recording has its own number of steps; give --steps with --record")
    either: dict[str, Any] = {"keep_going": keep_going, "timeout": timeout}
    original: dict[str, Any] = {"steps": steps, "torch_python": torch_python, "limit_mib": max_size}
    conversion: dict[str, Any] = {"engine": engine, "paddle_python": paddle_python}
    if record:
        with progress_bar():
            traces = api.record(source, command, record, output=output, **original, **either)
        click.echo("\n".join([f"Recorded {record}", *describe_traces(traces)]))
        return
    with progress_bar():
        if against:
            verification = api.compare(source, output, against, command, **conversion, **either)
        else:
            verification = api.verify(source, output, command, **original, **conversion, **either)
    click.echo("\n".join(describe(verification)))
    for file in reports:
        from ..reports.verification import write_report

        write_report(verification, file)
    sys.exit(0 if verification.ok else 1)
