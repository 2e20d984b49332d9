"""What `async_op=True`, `isend` and `irecv` return."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from .._future import Future


class Work:
    """An exchange that has already ended."""

    def __init__(self, results: list[Any]) -> None:
        self._results = results

    def wait(self, timeout: timedelta | None = None) -> bool:
        return True

    def is_completed(self) -> bool:
        return True

    def is_success(self) -> bool:
        return self.is_completed()

    def result(self) -> list[Any]:
        self.wait()
        return self._results

    def get_future(self) -> Future:
        return Future(self.result())


def finished(async_op: bool, *results: Any) -> Work | None:
    return Work(list(results)) if async_op else None
