"""The in-place arithmetic of optimizer steps, straight on in-place kernels where that is safe."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import _C_ops
from paddle.base import core

from ..._core.aliases import has_copies
from ..._core.dtypes import Tensor
from ..._core.places import ONLY_CPU
from ..._core.registry import Operation, in_place, register
from . import arithmetic, selection
from .operands import REAL_NUMBERS, float32, float64

_is_contiguous = paddle.Tensor.is_contiguous  # Paddle's own, from before the runtime wraps it


def is_direct(target: Tensor, *operands: Any) -> bool:
    """Whether a kernel may overwrite the target: no graph, promotion, broadcasting, strides or aliases are involved."""
    # A sparse tensor would pass `isinstance`.
    if not (issubclass(type(target), paddle.Tensor) and target._is_initialized()):
        return False
    dtype, recording = target.dtype, core._has_grad()
    if (dtype is not float32 and dtype is not float64) or (recording and not target.stop_gradient):
        return False
    shape = target.shape
    for each in operands:
        if not issubclass(type(each), paddle.Tensor) or each.dtype is not dtype or each.shape != shape:
            return False
        if (recording and not each.stop_gradient) or not (ONLY_CPU or each.place._equals(target.place)):
            return False
        if each is not target and each._is_initialized() and each._is_shared_buffer_with(target):
            return False
    return _is_contiguous(target) and not has_copies(target)


def _add(target: Tensor, other: Any, alpha: Any = 1) -> bool:
    if type(alpha) not in REAL_NUMBERS:
        return False
    if type(other) in REAL_NUMBERS and is_direct(target):
        _C_ops.scale_(target, 1.0, other * alpha, True)
    elif is_direct(target, other):
        _C_ops.add_(target, other if alpha == 1 else arithmetic.scaled(other, alpha))
    else:
        return False
    return True


def _sub(target: Tensor, other: Any, alpha: Any = 1) -> bool:
    if type(alpha) is int and alpha == 1 and is_direct(target, other):
        _C_ops.subtract_(target, other)
        return True
    return type(alpha) in REAL_NUMBERS and _add(target, other, -alpha)


def _mul(target: Tensor, other: Any) -> bool:
    if type(other) in REAL_NUMBERS and is_direct(target):
        _C_ops.scale_(target, other, -0.0, True)
    elif is_direct(target, other):
        _C_ops.multiply_(target, other)
    else:
        return False
    return True


def _div(target: Tensor, other: Any) -> bool:
    if type(other) in REAL_NUMBERS and is_direct(target):
        _C_ops.divide_(target, _C_ops.full([], float(other), target.dtype, target.place))
    elif is_direct(target, other):
        _C_ops.divide_(target, other)
    else:
        return False
    return True


def _fused(kernel: Operation) -> Callable[..., bool]:
    def update(target: Tensor, first: Any, second: Any, value: Any = 1) -> bool:
        if type(value) not in REAL_NUMBERS or not is_direct(target, first, second):
            return False
        _C_ops.add_(target, kernel(arithmetic.scaled(first, value), second))
        return True

    return update


def _lerp(target: Tensor, end: Any, weight: Any) -> bool:
    if type(weight) is not float or abs(weight) >= 0.5 or not is_direct(target, end):
        return False
    _C_ops.add_(target, _C_ops.scale_(_C_ops.subtract(end, target), weight, -0.0, True))
    return True


def _clamp(target: Tensor, low: Any, high: Any) -> bool:
    if type(low) not in REAL_NUMBERS or type(high) not in REAL_NUMBERS or not low <= high or not is_direct(target):
        return False
    _C_ops.clip_(target, float(low), float(high))
    return True


def _register(
    names: str, direct: Callable[..., bool], operands: int, keyword: str = "", family: Any = arithmetic
) -> None:
    """`direct` takes that many operands and perhaps the keyword, and says whether it did the work."""
    general = in_place(getattr(family, names.split()[0]))

    def update(*args: Any, **kwargs: Any) -> Tensor:
        usual = len(args) == 1 + operands and (not kwargs or (len(kwargs) == 1 and keyword in kwargs))
        return args[0] if usual and direct(*args, **kwargs) else general(*args, **kwargs)

    update.__name__ = update.__qualname__ = general.__name__
    for name in names.split():
        register(f"{name}_", update)


_register("add", _add, 1, "alpha")
_register("sub subtract", _sub, 1, "alpha")
_register("mul multiply", _mul, 1)
_register("div divide", _div, 1)
_register("addcmul", _fused(_C_ops.multiply_), 2, "value")
_register("addcdiv", _fused(_C_ops.divide_), 2, "value")
_register("lerp", _lerp, 2)
_register("clamp clip", _clamp, 2, family=selection)
