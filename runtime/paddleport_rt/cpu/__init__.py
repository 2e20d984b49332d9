"""`torch.cpu`, for code that treats every kind of device alike."""

from __future__ import annotations

from typing import Any

from .._core.submodules import lazy_submodules

__all__ = ["current_device", "device_count", "is_available", "set_device", "synchronize"]
__getattr__ = lazy_submodules(__name__)


def is_available() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> str:
    return "cpu"


def set_device(device: Any) -> None: ...


def synchronize(device: Any = None) -> None: ...
