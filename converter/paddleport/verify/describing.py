"""A verification in words."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator

from .outcome import Divergence, Place, Traces, Verification

_FILES_SHOWN = 10


def _ranges(lines: list[int]) -> str:
    runs = [[line for _, line in run] for _, run in itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ", ".join(shown[:12]) + ", ..." * bool(shown[12:])


def details(divergence: Divergence) -> dict[str, str]:
    sizes = ((divergence.absolute, "absolute"), (divergence.relative, "relative"))
    found = {
        "test": divergence.test,
        "module": divergence.module,
        "step": divergence.step is not None and str(divergence.step + 1),
        "tensor": divergence.dtype and f"{divergence.dtype} {divergence.shape}",
        "error": ", ".join(f"{size:.3g} {name}" for size, name in sizes if size is not None),
    }
    return {name: text for name, text in found.items() if text}


def _line(place: Place) -> str:
    return f"{min(place.path, os.path.relpath(place.path), key=len)}:{place.line}"


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:_FILES_SHOWN]) + f" and {len(paths) - _FILES_SHOWN} more" * bool(paths[_FILES_SHOWN:])


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def describe_traces(traces: Traces) -> Iterator[str]:
    for side, folder in traces.folders.items():
        yield f"SRC and OUT are unchanged; the files that {side} wrote there are in {folder}"
    if traces.outside:
        yield f"Written outside SRC and OUT: {_some(traces.outside)}"


def remarks(verification: Verification) -> Iterator[str]:
    """What there is to know beside the verdict."""
    if "Paddle" in (times := verification.seconds_per_step):
        each_side = " and ".join(f"{_duration(seconds)} on {side}" for side, seconds in times.items())
        if verification.times_are_bounds:
            yield f"Time per step: at most {each_side}; comparing slows such short steps"
        else:
            yield f"Time per step: {each_side}" + (
                f" ({times['Paddle'] / times['torch']:.1f}x)" if "torch" in times else ""
            )
    if count := verification.unlisted:
        yield f"{count:,} more difference{'s' * (count > 1)} may follow from those above; fix these and run again"
    for each in verification.exempted:
        yield f"Exempted{f' {_line(each.converted)}' if each.converted else ''}: {each.text} ({each.reason})"
    if verification.from_source:
        yield f"Paddle started from SRC's copy of: {_some(verification.from_source)}"
    if verification.files_not_compared:
        yield f"Saved files that were not compared: {_some(verification.files_not_compared)}"
    yield from describe_traces(verification.traces)


def _divergence_lines(divergence: Divergence) -> Iterator[str]:
    yield f"{'Paddle stopped' if divergence.kind in ('crash', 'timeout') else 'Diverged'}: {divergence.text}"
    for side, place in (("torch", divergence.original), ("Paddle", divergence.converted)):
        if place:
            yield f"  {side:7} {_line(place)}: {place.text}"
    yield from (f"  {name:7} {text}" for name, text in details(divergence).items())


def headline(verification: Verification) -> str:
    sides = f"{verification.engine} and {verification.reference}"
    if verification.divergences:
        return f"Not the same on {sides}"
    return f"The same on {sides}" if verification.ok else f"Nothing was compared on {sides}: the run made no tensor"


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {plural}" if count != 1 else "1 " + re.sub(r"s\b", "", plural, count=1)


def describe(verification: Verification, with_coverage: bool = True) -> Iterator[str]:
    for divergence in verification.divergences:
        yield from _divergence_lines(divergence)
    yield headline(verification)
    if verification.tests:
        outcomes = list(verification.tests.values())
        yield "Tests: " + ", ".join(f"{outcomes.count(each)} {each}" for each in dict.fromkeys(outcomes))
    if verification.compared:
        counts = ", ".join(_counted(count, what) for what, count in verification.compared.items())
        steps = f" over {verification.steps} step{'s' * (verification.steps > 1)}" if verification.steps else ""
        yield f"Compared {counts}{steps}; largest relative error {verification.largest_error:.1e}"
    yield from remarks(verification)
    if verification.ok and with_coverage:
        if verification.stopped:
            yield f"Stopped {verification.stopped}"
        yield "Converted lines that never ran:" if verification.never_ran else "Every converted line ran"
        files = sorted(verification.never_ran.items(), key=lambda item: item[1] is None)
        yield from (
            f"  {file}: {_ranges(lines) if lines else 'never imported'}" for file, lines in files[:_FILES_SHOWN]
        )
        if files[_FILES_SHOWN:]:
            yield f"  and {len(files) - _FILES_SHOWN} more files; --report lists them"
