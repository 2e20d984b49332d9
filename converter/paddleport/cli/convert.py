from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from .. import api
from .options import exclude_option, report_option
from .printing import summary
from .progress import progress_bar


def _default_output(source: Path) -> str:
    return f"{source.name if source.is_dir() else source.stem}_paddle"


class _WithRun(click.Command):
    """After `--native`, what follows `--` is a program to run. Otherwise it is more paths, as usual."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        is_run = not {"--in-place", "--diff"} & set(args[:at]) and {"--native", "--steps"} & set(args[:at])
        rest = super().parse_args(ctx, args[:at] if is_run else args)
        ctx.params["run"] = args[at + 1 :] if is_run else []
        return rest


@click.command(cls=_WithRun, short_help="Convert a file or a folder.")
@click.argument("sources", metavar="SRC", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", metavar="OUT", type=click.Path(path_type=Path), help="Where to write. [default: SRC_paddle]"
)
@click.option("--in-place", is_flag=True, help="Rewrite the files; each must be staged or committed in git.")
@click.option("--diff", is_flag=True, help="Print what would change, and write nothing.")
@click.option(
    "--native/--exact", default=None, help="Write Paddle code to keep, or code that runs at once. [default: exact]"
)
@click.option("--steps", type=click.IntRange(min=1), metavar="N", help="Stop the run after N optimizer steps.")
@click.option("--torch-python", metavar="PYTHON", help="The Python that runs the original. [default: this one]")
@click.option("--paddle-python", metavar="PYTHON", help="The Python that runs the output. [default: this one]")
@exclude_option
@click.option(
    "--with",
    "with_packages",
    multiple=True,
    metavar="PACKAGE",
    help="Convert this installed torch library too, and those that it imports. `auto`: all that SRC imports.",
)
@click.option(
    "--runtime",
    type=click.Choice(["copy", "installed"]),
    help="Copy the runtime into the output, or rely on an installed paddleport. [default: copy]",
)
@report_option
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use. [default: all cores]")
@click.option("--force", is_flag=True, help="Overwrite hand edits, and files that cannot be recovered.")
def convert(
    sources: tuple[Path, ...],
    output: Path | None,
    in_place: bool,
    diff: bool,
    reports: tuple[Path, ...],
    force: bool,
    run: list[str],
    steps: int | None,
    torch_python: str | None,
    paddle_python: str | None,
    **options: Any,
) -> None:
    """Convert SRC, a file or a folder, from torch to Paddle.

    A folder's contents land directly in OUT. Running it again keeps your edits there, and merges them with changes
    in SRC. --in-place and --diff take several paths. Settings may stand in pyproject.toml, under [tool.paddleport].

    \b
    Native output is best with a run, which shows what each line receives and then verifies the result:
      paddleport convert SRC -o OUT --native --steps 5 -- train.py --batch-size 8

    Status 0: all converted. 1: done, with a divergence, marks, conflicts or unreadable files. 2: could not start.
    """
    if bool(output) + in_place + diff > 1:
        raise click.UsageError("choose one of -o, --in-place and --diff")
    if len(sources) > 1 and not (in_place or diff):
        raise click.UsageError("several sources need --in-place or --diff")
    of_run: dict[str, Any] = {"steps": steps, "torch_python": torch_python, "paddle_python": paddle_python}
    for name in (name for name, value in of_run.items() if value and not run):
        raise click.UsageError(f"--{name.replace('_', '-')} needs a program to run, after `--`")
    if diff:
        report = api.diff(sources, **options)
        changes = "".join(file.diff for file in sorted(report.files, key=lambda file: file.path))
        click.echo(changes.encode("utf-8", "surrogateescape"), nl=False)
    else:
        with progress_bar() as progress:
            options |= {"force": force, "diffs": any(file.suffix == ".html" for file in reports), "progress": progress}
            if in_place:
                report = api.convert_in_place(sources, **options)
            else:
                output = output or Path(_default_output(sources[0].resolve()))
                report = api.convert(sources[0], output, run=run, **of_run, **options)
    click.echo("\n".join(summary(report)), err=diff)
    for file in reports:
        from ..reports.conversion import write_report

        write_report(report, file)
    sys.exit(0 if report.ok else 1)
