"""True division of integers, and functions such as `sqrt` of them, give torch's default dtype.

Paddle's give float32.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle

from .._core import devices
from .._core.dtypes import FLOATING, DType, Tensor, default_dtype, kind
from .._core.registry import FUNCTIONS, METHODS, Operation, op
from .._ops.conversions import type_
from .operators import BINARY, binary

_ARITHMETIC = ("add", "sub", "mul", "true_divide", "floor_divide", "remainder", "pow")
_METHODS = ("log", "sin", "cos", "tanh", "sigmoid", "rsqrt")


def _for_integers(usual: Operation, torchs: Operation) -> Operation:
    @functools.wraps(usual)
    def method(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        differs = kind(self.dtype) < FLOATING and default_dtype() != paddle.float32
        return (torchs if differs else usual)(self, *args, **kwargs)

    return method


@functools.cache
def _follow_default_dtype() -> None:
    """Called when converted code first changes the default, so that no other program pays for the check."""
    for name, (function, reflected) in BINARY.items():
        if function in _ARITHMETIC:
            setattr(Tensor, name, _for_integers(getattr(Tensor, name), binary(None, FUNCTIONS[function], reflected)))
    for name in _METHODS:
        setattr(Tensor, name, _for_integers(getattr(Tensor, name), METHODS[name]))


@op(method=False)
def set_default_dtype(d: DType) -> None:
    if kind(d) != FLOATING:
        raise TypeError("the default dtype must be a floating-point one")
    paddle.set_default_dtype(d)
    if d != paddle.float32:
        _follow_default_dtype()


@op(method=False)
def set_default_tensor_type(t: Any) -> None:
    example = type_(paddle.zeros([]), t)
    set_default_dtype(example.dtype)
    devices.set_tensor_type_device(devices.device_of(example).type)
