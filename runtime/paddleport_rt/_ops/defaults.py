"""Devices, and the settings that apply to all tensors."""

from __future__ import annotations

from typing import Any

import paddle

from .._core import devices
from .._core.dtypes import default_dtype
from .._core.registry import RUNTIME, op, register

devices.device.__module__ = RUNTIME  # where pickle will look for it
register("device", devices.device, method=False)
register("get_default_dtype", default_dtype, method=False)


@op(method=False)
def get_default_device() -> devices.device:
    return devices.default_device()


@op(method=False)
def set_default_device(device: Any) -> None:
    devices.set_default(device)


_PRINT_PROFILES = {"default": (4, 1000, 3), "short": (2, 1000, 2), "full": (4, 2**31 - 1, 3)}


@op(method=False)
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    if profile in _PRINT_PROFILES:
        paddle.set_printoptions(*_PRINT_PROFILES[profile], linewidth=80)
    count = None if threshold is None else int(min(threshold, 2**31 - 1))
    paddle.set_printoptions(precision, count, edgeitems, bool(sci_mode), linewidth)
