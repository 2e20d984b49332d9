from __future__ import annotations

import sys

import click

from .. import api
from .options import exclude_option


@click.command(short_help="List uses that cannot be converted, and marks left over.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@exclude_option
def check(paths: tuple[str, ...], exclude: tuple[str, ...]) -> None:
    """Print `file:line:col: CODE message` for each problem in the files, and write nothing.

    \b
    PP001  a use of torch that cannot be converted
    PP002  a mark left over from a conversion
    PP003  a file that cannot be read
    """
    report = api.check(paths, exclude=exclude)
    for finding in report.findings:
        click.echo(str(finding))
    sys.exit(0 if report.ok else 1)
