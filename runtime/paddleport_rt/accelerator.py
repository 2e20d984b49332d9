"""`torch.accelerator`. Whichever accelerator Paddle has is called "cuda"."""

from __future__ import annotations

from typing import Any

from ._core.devices import device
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
    return device("cuda") if is_available() else None
