"""The operands for which one of Paddle's operators gives another result than torch's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import paddle

from .._core.dtypes import FLOATING, TENSOR_TYPES, Tensor, kind
from .._core.promotion import result_type
from .._cpu.arrays import is_large

Test: TypeAlias = Callable[[Tensor, Any], bool]


def is_misread_number(tensor: Tensor, other: Any) -> bool:
    """Paddle casts a NumPy scalar to the tensor's dtype, rounds or saturates a large number, and takes text."""
    if type(other) in (int, float):
        if not abs(other) > 65504:
            return False
        if (dtype := tensor.dtype) is paddle.float16:  # in which the number would be infinite
            return True
        limit = 2**53 if dtype is paddle.int64 else 2**31
        return type(other) is int and abs(other) >= limit and kind(dtype) < FLOATING
    if isinstance(other, complex):
        return not tensor.shape or tensor.dtype is paddle.float16
    return isinstance(other, str) or (isinstance(other, np.generic) and kind(tensor.dtype) != FLOATING)


def _in_power(tensor: Tensor, other: Any) -> bool:
    """Paddle rounds an exponent to float32 and integers to doubles, and its complex gradient lacks a conjugate."""
    dtype = tensor.dtype
    if dtype is paddle.float32:
        return type(other) is complex or is_large(tensor)  # and takes 100 times as long to square
    if dtype is paddle.float64 and isinstance(other, float):
        return bool(other * 1024 % 1)
    if getattr(other, "dtype", None) is paddle.complex64:  # which a 0-d float64 base would widen
        return True
    return kind(dtype) != FLOATING or is_misread_number(tensor, other)


def _in_floor_division(tensor: Tensor, other: Any) -> bool:
    """It gives a 0-d tensor a dimension, and a result that needs no gradient."""
    if not tensor.stop_gradient or not getattr(other, "stop_gradient", True):
        return True
    return not tensor.shape or (
        not other.shape if isinstance(other, TENSOR_TYPES) else is_misread_number(tensor, other)
    )


def _in_remainder(tensor: Tensor, other: Any) -> bool:
    """Paddle's `%` has no second derivative."""
    return not tensor.stop_gradient or is_misread_number(tensor, other)


def _in_equality(tensor: Tensor, other: Any) -> bool:
    """Paddle's `==` is true for floats less than 1e-15 apart.

    That cannot happen in float32 next to a number above 1e-7.
    """
    dtype = tensor.dtype
    if dtype is paddle.float32:
        return type(other) not in (int, float) or abs(other) < 1e-7
    return dtype is paddle.float64 or dtype is paddle.bfloat16 or is_misread_number(tensor, other)


def _in_logic(tensor: Tensor, other: Any) -> bool:
    """Paddle refuses mixed dtypes only where there are elements. An empty result has the second operand's."""
    return other.dtype is not tensor.dtype if isinstance(other, TENSOR_TYPES) else is_misread_number(tensor, other)


def _in_reflected_logic(tensor: Tensor, other: Any) -> bool:
    return tensor.dtype is paddle.bool or is_misread_number(tensor, other)


# The operators that misread more than numbers.
TESTS: dict[str, Test] = {
    **dict.fromkeys(("__pow__", "__rpow__"), _in_power),
    **dict.fromkeys(("__floordiv__", "__rfloordiv__"), _in_floor_division),
    "__mod__": _in_remainder,
    **dict.fromkeys(("__eq__", "__ne__"), _in_equality),
    **dict.fromkeys(("__and__", "__or__", "__xor__", "__lshift__", "__rshift__"), _in_logic),
    **dict.fromkeys(("__rand__", "__ror__", "__rxor__"), _in_reflected_logic),
}

# One look at the result's dtype is the cheapest test. Only these dtypes can be wrong.
_COMPLEX = (paddle.complex64, paddle.complex128)
SUSPECT_RESULTS = {
    **dict.fromkeys(("__add__", "__sub__", "__mul__"), _COMPLEX),
    **dict.fromkeys(("__truediv__", "__rtruediv__", "__div__", "__rdiv__"), (*_COMPLEX, paddle.bool)),
}


def is_mispromoted(left: Tensor, right: Any, result: Tensor) -> bool:
    """Paddle lets a 0-d tensor widen a complex64 or float16 one, and makes the quotient of two masks a mask."""
    if result.dtype is paddle.bool:
        return True
    return left.dtype is not getattr(right, "dtype", None) and result_type(left, right) != result.dtype
