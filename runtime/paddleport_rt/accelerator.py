"""`torch.accelerator`. The only accelerator is CUDA."""

from __future__ import annotations

from typing import Any

from ._root import rt
from .cuda import current_device as current_device_index
from .cuda import device_count, empty_cache, is_available, synchronize
from .cuda import set_device as set_device_index

__all__ = [
    "current_accelerator",
    "current_device_index",
    "device_count",
    "empty_cache",
    "is_available",
    "set_device_index",
    "synchronize",
]


def current_accelerator(check_available: bool = False) -> Any:
    return rt.device("cuda") if is_available() else None
