"""Labels for NVIDIA's profiler."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from paddle.base import core

from .._core.places import ACCELERATOR
from ._devices import is_available

__all__ = ["range", "range_pop", "range_push"]


def range_push(msg: str) -> None:
    if ACCELERATOR == "gpu" and is_available():
        core.nvprof_nvtx_push(msg)


def range_pop() -> None:
    if ACCELERATOR == "gpu" and is_available():
        core.nvprof_nvtx_pop()


@contextlib.contextmanager
def range(msg: str, *args: Any, **kwargs: Any) -> Iterator[None]:
    range_push(msg.format(*args, **kwargs))
    try:
        yield
    finally:
        range_pop()
