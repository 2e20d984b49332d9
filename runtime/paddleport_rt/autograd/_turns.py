"""Threads take turns at Paddle's engine.

It releases the GIL, yet has one state for all partial passes and adds into `.grad` with no lock.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterator

from .._core.passes import running

lock = threading.RLock()


def _renew_lock() -> None:
    global lock
    lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # the thread that holds it does not exist in a forked child
    os.register_at_fork(after_in_child=_renew_lock)


@contextlib.contextmanager
def letting_others_run() -> Iterator[None]:
    """Around a user's hook, which may wait for another thread's pass. Only a single whole pass can be left safely."""
    if len(running.passes) != 1 or running.passes[0].partial:
        yield
        return
    (held := lock).release()
    try:
        yield
    finally:
        held.acquire()
