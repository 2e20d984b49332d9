"""Watching a data loader's workers, each as a run of its own."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from .frameworks import wrap
from .observer import Observer


class _Start(NamedTuple):
    """Stands in for a loader's `worker_init_fn`. It can be pickled, for a worker that is spawned."""

    enter: Callable[[str], None]
    scope: str
    own: Callable[[int], None] | None

    def __call__(self, worker: int) -> None:
        self.enter(f"{self.scope}{worker}")
        if self.own:
            self.own(worker)


# Joins a test's name to the rest of a worker's scope.
IN_WORKER = " in loader "


def watch_workers(observer: Observer, owner: Any, name: str, enter: Callable[[str], None]) -> None:
    """`name` is the method that starts the workers. `enter` is called in each new worker, with its scope."""

    def start(loader: Any, call: Callable[[], Any]) -> Any:
        if not loader.num_workers or not observer.active:
            return call()
        own, scope = loader.worker_init_fn, f"{observer.scope}{IN_WORKER}{observer.count('loaders')}, worker "
        # Batches in the order of their arrival could not be compared.
        loader.worker_init_fn, loader.in_order = _Start(enter, scope, own), True
        try:
            return call()
        finally:
            loader.worker_init_fn = own

    wrap(owner, name, start)


def load_without_workers(observer: Observer, loader: Any, name: str) -> None:
    """As the original did for a recording of format 1."""
    usual = loader.__init__

    @functools.wraps(usual)
    def initialise(*args: Any, **kwargs: Any) -> None:
        for name in ("num_workers", "prefetch_factor", "persistent_workers", "timeout", "multiprocessing_context"):
            kwargs.pop(name, None)
        usual(*args[:6], *[0][: len(args[6:])], *args[7:], **kwargs)

    loader.__init__ = initialise
