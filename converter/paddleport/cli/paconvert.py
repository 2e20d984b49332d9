"""PaConvert's command line, so that scripts written for it work with the program's name changed."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from pathlib import Path

import click

from .. import api
from ..project.discovery import Tree
from ..project.project import existing
from ..results import Report
from .printing import summary
from .progress import progress_bar


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _matching_files(source: Path, expressions: list[str]) -> list[str]:
    """PaConvert excludes by regular expressions on whole paths."""
    tree = Tree()
    tree.add(source)
    try:
        found = [path for path, whole in tree.files.items() if any(re.search(each, whole) for each in expressions)]
    except re.error as error:
        raise click.BadParameter(f"{error.pattern!r}: {error}", param_hint="--exclude") from None
    return ["/" + re.sub(r"([][*?\\ ])", r"\\\1", path) for path in found]


def _api_table(report: Report, marked_only: bool) -> list[str]:
    rows = [row for row in report.apis.most_common() if not marked_only or row[0][1] == "marked"]
    return [f"{count:7,}  {outcome:8} {name}" for (name, outcome), count in rows]


def _run_check() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "check.py").write_text("import torch\n\nprint(torch.roll(torch.arange(3), 1))\n")
        report = api.convert(Path(folder, "check.py"), Path(folder, "out"))
    click.echo("paddleport works" if report.ok else "\n".join(summary(report)))
    sys.exit(0 if report.ok else 1)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-i", "--in_dir", help="The file or folder to convert.")
@click.option("-o", "--out_dir", default="paddle_project", show_default=True, help="Where to write.")
@click.option(
    "-e", "--exclude", default="", help="Regular expressions, with commas between, for paths to leave as they are."
)
@click.option("--exclude_packages", default="", help="Packages, with commas between, whose uses are left as they are.")
@click.option("--log_dir", help="Write the summary to this file too; `disable` prints nothing.")
@click.option(
    "--log_level",
    default="INFO",
    type=click.Choice(["DEBUG", "INFO", "WARNING", "ERROR"], case_sensitive=False),
    help="WARNING and ERROR print only the findings.",
)
@click.option("--show_all_api", is_flag=True, help="List every torch name used.")
@click.option("--show_unsupport_api", is_flag=True, help="List the marked names by frequency.")
@click.option("--no_format", is_flag=True, expose_value=False, help="Always so: paddleport never reformats.")
@click.option("--run_check", is_flag=False, flag_value="1", help="Convert a small program to check the installation.")
def paconvert(
    in_dir: str | None,
    out_dir: str,
    exclude: str,
    exclude_packages: str,
    log_dir: str | None,
    log_level: str,
    show_all_api: bool,
    show_unsupport_api: bool,
    run_check: str | None,
) -> None:
    """`paddleport convert` with PaConvert's options."""
    if run_check:
        _run_check()
    if in_dir is None:
        raise click.UsageError("name the source with -i, or see `paddleport --help`")
    excluded = _matching_files(existing(in_dir), _items(exclude)) if exclude else []
    with progress_bar() as progress:
        report = api.convert(
            in_dir, out_dir, exclude=excluded, keep_imports=_items(exclude_packages), progress=progress
        )
    lines = summary(report) if log_level in ("DEBUG", "INFO") else list(map(str, report.findings))
    if show_all_api or show_unsupport_api:
        lines += _api_table(report, marked_only=not show_all_api)
    text = "".join(f"{line}\n" for line in lines)
    if log_dir != "disable":
        click.echo(text, nl=False)
        if log_dir:
            log = Path(log_dir, "paddleport.log") if os.path.isdir(log_dir) else Path(log_dir)
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
    sys.exit(0 if report.ok else 1)
