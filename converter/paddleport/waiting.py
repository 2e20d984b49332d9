"""Waiting for one side's process, and telling whoever shows progress that it still runs."""

from __future__ import annotations

import contextlib
import subprocess
import time
from collections.abc import Callable
from contextvars import ContextVar

# Receives the side, "torch" or "paddle", and the seconds for which it has run. The command line sets it.
on_waiting: ContextVar[Callable[[str, float], None] | None] = ContextVar("on_waiting", default=None)


def wait(process: subprocess.Popen[bytes], side: str, timeout: float) -> None:
    """Raises TimeoutExpired, as `process.wait` does."""
    start, tell = time.monotonic(), on_waiting.get()
    while tell and process.poll() is None and (seconds := time.monotonic() - start) + 1 < timeout:
        tell(side, seconds)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)
    process.wait(max(start + timeout - time.monotonic(), 0))
