"""What the commands show."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator

import click

from ..project.converting import Progress
from ..results import Report


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary(report: Report) -> list[str]:
    outcomes, changed = report.outcomes, sum(file.changed for file in report.files)
    verb, where = ("Converted", f" in {report.output}") if report.output else ("Would convert", "")
    return [
        *map(str, report.findings),
        *report.notes,
        f"{verb} {changed:,} of {count(len(report.files), 'file')}{where}",
        f"{count(sum(outcomes.values()), 'use')} of torch: {outcomes['paddle']:,} plain Paddle, "
        f"{outcomes['runtime']:,} through the runtime, {outcomes['marked']:,} marked",
    ]


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with click.progressbar(length=100, label="Converting", file=sys.stderr) as bar:
        yield lambda done, total: bar.update(done * 100 // total - bar.pos)
        bar.update(100 - bar.pos)
