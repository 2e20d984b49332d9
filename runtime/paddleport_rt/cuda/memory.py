"""GPU memory statistics."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.errors import refuse
from .._core.places import ACCELERATOR
from ._devices import index_of, is_available

__all__ = [
    "empty_cache",
    "max_memory_allocated",
    "max_memory_cached",
    "max_memory_reserved",
    "mem_get_info",
    "memory_allocated",
    "memory_cached",
    "memory_reserved",
    "memory_summary",
    "reset_max_memory_allocated",
    "reset_peak_memory_stats",
]


def _statistic(name: str) -> Callable[..., int]:
    return lambda device=None: getattr(paddle.device, name)(index_of(device)) if is_available() else 0


memory_allocated = _statistic("memory_allocated")
memory_reserved = _statistic("memory_reserved")
max_memory_allocated = _statistic("max_memory_allocated")
max_memory_reserved = _statistic("max_memory_reserved")
memory_cached, max_memory_cached = memory_reserved, max_memory_reserved


def ipc_collect() -> None:
    """No GPU memory is ever shared between processes."""


def empty_cache() -> None:
    if is_available():
        paddle.device.empty_cache()


def reset_peak_memory_stats(device: Any = None) -> None:
    index = index_of(device)
    paddle.device.reset_max_memory_allocated(index)
    paddle.device.reset_max_memory_reserved(index)


reset_max_memory_allocated = reset_peak_memory_stats


def mem_get_info(device: Any = None) -> tuple[int, int]:
    card = index_of(device)
    if ACCELERATOR != "gpu":
        refuse("torch.cuda.mem_get_info", f"Paddle does not tell the free memory of an {ACCELERATOR}")
    return paddle.cuda.mem_get_info(card)


def memory_summary(device: Any = None, abbreviated: bool = False) -> str:
    return f"{memory_allocated(device)} bytes allocated and {memory_reserved(device)} reserved"
