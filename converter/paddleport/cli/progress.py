"""One line of progress on a terminal. Logs and pipes get none."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator

from ..project.converting import Progress
from ..waiting import on_waiting

_RUNS = {"torch": "Running the original", "paddle": "Running the conversion and comparing"}


class _StatusLine:
    def __init__(self) -> None:
        self._text = ""

    def show(self, text: str) -> None:
        if text != self._text:
            print(f"\r{text.ljust(len(self._text))}\r", end="", file=sys.stderr, flush=True)
            self._text = text

    def converting(self, done: int, total: int) -> None:
        self.show(f"Converting: {done:,} of {total:,} files")

    def running(self, side: str, seconds: float) -> None:
        self.show(f"{_RUNS[side]}: {seconds:.0f} s")


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Shows the runs that start inside it, and gives the callback for converting. The line is erased at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    line = _StatusLine()
    token = on_waiting.set(line.running)
    try:
        yield line.converting
    finally:
        on_waiting.reset(token)
        line.show("")
