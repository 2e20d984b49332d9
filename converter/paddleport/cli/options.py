"""Options that several commands take."""

from __future__ import annotations

from pathlib import Path

import click


def _check_reports(context: click.Context, parameter: click.Parameter, files: tuple[Path, ...]) -> tuple[Path, ...]:
    for file in files:
        if file.suffix not in (".json", ".html"):
            raise click.BadParameter(f"{file} must end in .json or .html")
        from ..reports.writing import check_replaceable

        check_replaceable(file)
    return files


report_option = click.option(
    "--report",
    "reports",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    callback=_check_reports,
    help="Write a report: FILE.json, or FILE.html as one self-contained page.",
)
exclude_option = click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Leave matching files as they are (.gitignore syntax)."
)
