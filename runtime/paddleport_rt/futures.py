"""`torch.futures`."""

from __future__ import annotations

import concurrent.futures
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

__all__ = ["Future", "collect_all", "wait_all"]

T = TypeVar("T")


class Future(Generic[T]):
    def __init__(self, *, devices: Any = None) -> None:
        self._future: concurrent.futures.Future[T] = concurrent.futures.Future()

    def done(self) -> bool:
        return self._future.done()

    def wait(self) -> T:
        return self._future.result()

    def value(self) -> T:
        if not self.done():
            raise RuntimeError("value() needs a future that has completed; call wait()")
        return self.wait()

    def set_result(self, result: T) -> None:
        self._check_pending()
        self._future.set_result(result)

    def set_exception(self, result: BaseException) -> None:
        self._check_pending()
        self._future.set_exception(result)

    def _check_pending(self) -> None:
        if self.done():
            raise RuntimeError("this future has already completed")

    def add_done_callback(self, callback: Callable[[Future[T]], Any]) -> None:
        self._future.add_done_callback(lambda _: callback(self))

    def then(self, callback: Callable[[Future[T]], Any]) -> Future[Any]:
        following: Future[Any] = Future()

        def run(done: Future[T]) -> None:
            try:
                following.set_result(callback(done))
            except Exception as error:  # the next future carries it to whoever waits
                following.set_exception(RuntimeError(f"a future's callback raised {type(error).__name__}: {error}"))

        self.add_done_callback(run)
        return following


def collect_all(futures: Sequence[Future[Any]]) -> Future[list[Future[Any]]]:
    collected: Future[list[Future[Any]]] = Future()

    def after(position: int) -> None:
        while position < len(futures) and futures[position].done():
            if error := futures[position]._future.exception():
                return collected.set_exception(error)
            position += 1
        if position == len(futures):
            return collected.set_result(list(futures))
        return futures[position].add_done_callback(lambda _: after(position))

    after(0)
    return collected


def wait_all(futures: Sequence[Future[Any]]) -> list[Any]:
    return [each.wait() for each in collect_all(futures).wait()]
