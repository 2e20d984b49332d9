"""What the commands show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..results import Report
from .findings import by_cause, first_few


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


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
        yield f"  {first_few(names)}: {why}"
        yield f"    {first_few(places)}"
    if unreached := [f"{file.path} ({count(len(file.unreached), 'line')})" for file in files if file.unreached]:
        yield f"No run has checked the torch code in {first_few(unreached)}; --report lists the lines"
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
        *by_cause(report.findings),
        *report.notes,
        *_library_lines(report),
        *(_native_lines(report) if report.is_native else ()),
        f"{verb} {changed:,} of {count(len(own.files), 'file')}{where}",
        f"{count(sum(outcomes.values()), 'use')} of torch: {outcomes['paddle']:,} plain Paddle, "
        + (f"{outcomes['helper']:,} through a helper, " if report.is_native else "")
        + f"{outcomes['runtime']:,} through the runtime, {outcomes['marked']:,} marked",
        *(_verdict(report) if report.verification else ()),
    ]
