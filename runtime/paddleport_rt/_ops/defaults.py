"""Devices, and the settings that apply to all tensors."""

from __future__ import annotations

from typing import Any

import paddle
from paddle.device import Device

from .._core.dtypes import FLOATING, DType, default_dtype, kind
from .._core.factories import to_place
from .._core.registry import op, register
from .conversions import type_

_DEVICE_TYPES = ("cpu", "cuda", "mps", "xpu", "meta", "xla", "hpu", "mtia")


class _DeviceType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, Device)


class device(Device, metaclass=_DeviceType):
    """A subclass of what a tensor's `.device` gives. As in torch, it may name a device that is not there."""

    def __new__(cls, type: Any = None, index: int | None = None, *, device: Any = None) -> device:
        given = type if device is None else device
        given = f"cuda:{given}" if isinstance(given, int) else given
        if not isinstance(given, str):
            raise TypeError(f"device() expects a string, an int or a device, but got {given!r}")
        name, colon, number = str(given).partition(":")
        if name not in _DEVICE_TYPES or (colon and (not number.isdigit() or index is not None)) or (index or 0) < 0:
            raise RuntimeError(f"Invalid device string: '{given}'")
        index = int(number) if colon else index
        self = str.__new__(cls, name if index is None else f"{name}:{index}")
        self._dev_type, self._index = name, index
        return self

    def __repr__(self) -> str:
        return f"device(type='{self.type}'" + (")" if self.index is None else f", index={self.index})")

    # Paddle's device is a string. torch's equals no string, so `device == "cpu"` is false.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def _to_place(self) -> Any:
        return to_place(self)

    def __enter__(self) -> device:
        outer = paddle.get_device()
        set_default_device(self)
        self._DEFAULT_DEVICE_STACK.append(outer)  # Paddle's `__exit__` goes back to it
        return self


register("device", device, method=False)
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
def get_default_device() -> device:
    return device(paddle.get_device().replace("gpu", "cuda"))


@op(method=False)
def set_default_device(device: Any) -> None:
    place = to_place("cpu" if device is None else device)
    paddle.set_device("cpu" if isinstance(place, paddle.CPUPlace) else f"gpu:{place.get_device_id()}")


@op(method=False)
def set_default_tensor_type(t: Any) -> None:
    example = type_(paddle.zeros([]), t)
    set_default_dtype(example.dtype)
    set_default_device(example.device)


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
