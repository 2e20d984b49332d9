"""`torch.accelerator`. Whichever accelerator Paddle has is called "cuda"."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import Any

from ._core import devices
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
    return devices.device("cuda") if is_available() else None


def get_device_module(device: Any = None) -> ModuleType:
    chosen = (current_accelerator() or "cpu") if device is None else device
    name = devices.device(chosen).type
    if name not in ("cpu", "cuda", "mps", "xpu"):
        raise RuntimeError(f"there is no module torch.{name} for that device")
    return importlib.import_module(f".{name}", __package__)
