"""Devices, and the settings that apply to all tensors."""

from __future__ import annotations

from typing import Any

import paddle

from .._core import devices
from .._core.dtypes import FLOATING, DType, default_dtype, kind
from .._core.registry import RUNTIME, op, register
from .conversions import type_

devices.device.__module__ = RUNTIME  # where pickle will look for it
register("device", devices.device, method=False)
register("get_default_dtype", default_dtype, method=False)


@op(method=False)
def set_default_dtype(d: DType) -> None:
    if kind(d) != FLOATING:
        raise TypeError("only floating-point types are supported as the default type")
    paddle.set_default_dtype(d)
    if d != paddle.float32:
        from .._tensor.default_dtype import follow_default_dtype

        follow_default_dtype()


@op(method=False)
def get_default_device() -> devices.device:
    return devices.default_device()


@op(method=False)
def set_default_device(device: Any) -> None:
    devices.set_default(device)


@op(method=False)
def set_default_tensor_type(t: Any) -> None:
    example = type_(paddle.zeros([]), t)
    set_default_dtype(example.dtype)
    devices.set_tensor_type_device(devices.device_of(example).type)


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
