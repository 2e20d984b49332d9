"""What the commands show."""

from __future__ import annotations

import contextlib
import sys
from collections import defaultdict
from collections.abc import Iterator

import click

from ..project.converting import Progress
from ..results import Report

_PLACES_SHOWN = 6


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _places(places: list[str]) -> str:
    return ", ".join(places[:_PLACES_SHOWN]) + f" and {len(places) - _PLACES_SHOWN} more" * bool(places[_PLACES_SHOWN:])


def _native_lines(report: Report) -> Iterator[str]:
    from paddleport_mappings.native.assumptions import ASSUMPTIONS

    files = sorted(report.files, key=lambda file: file.path)
    by_cause: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for file in files:
        for line, name, why in file.fallbacks:
            by_cause[why].append((name, f"{file.path}:{line}"))
    if by_cause or not report.outcomes["runtime"]:
        yield "These lines need the runtime:" if by_cause else "No line needs the runtime"
    for why, uses in sorted(by_cause.items(), key=lambda each: -len(each[1])):
        names, places = (list(dict.fromkeys(each)) for each in zip(*uses))
        yield f"  {_places(names)}: {why}"
        yield f"    {_places(places)}"
    if unreached := [f"{file.path} ({count(len(file.unreached), 'line')})" for file in files if file.unreached]:
        yield f"No run has checked the torch code in {_places(unreached)}; --report lists the lines"
    yield "Native output assumes that:"
    yield from (f"  {each}" for each in ASSUMPTIONS)


def _verdict(report: Report) -> Iterator[str]:
    from ..verify.describing import describe

    assert report.verification
    yield from describe(report.verification, with_coverage=False)


def _library_lines(report: Report) -> Iterator[str]:
    for name in sorted({file.library for file in report.files} - {""}):
        files = [file for file in report.files if file.library == name]
        marked, changed = Report(files=files).outcomes["marked"], sum(file.changed for file in files)
        marks = f"; {count(marked, 'marked use')} will raise if reached" * bool(marked)
        yield f"Library {name}: {count(changed, 'file')} converted{marks}"


def summary(report: Report) -> list[str]:
    is_brought = [file.library or ".dist-info/" in file.path for file in report.files]
    own = Report(
        files=[file for file, brought in zip(report.files, is_brought) if not brought], is_native=report.is_native
    )
    outcomes, changed = own.outcomes, sum(file.changed for file in own.files)
    verb, where = ("Converted", f" in {report.output}") if report.output else ("Would convert", "")
    return [
        *map(str, report.findings),
        *report.notes,
        *_library_lines(report),
        *(_native_lines(report) if report.is_native else ()),
        f"{verb} {changed:,} of {count(len(own.files), 'file')}{where}",
        f"{count(sum(outcomes.values()), 'use')} of torch: {outcomes['paddle']:,} plain Paddle, "
        + (f"{outcomes['helper']:,} through a helper, " if report.is_native else "")
        + f"{outcomes['runtime']:,} through the runtime, {outcomes['marked']:,} marked",
        *(_verdict(report) if report.verification else ()),
    ]


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with click.progressbar(length=100, label="Converting", file=sys.stderr) as bar:
        yield lambda done, total: bar.update(done * 100 // total - bar.pos)
        bar.update(100 - bar.pos)
