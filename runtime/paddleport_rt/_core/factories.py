"""What all functions that make a new tensor share: their shapes and dtypes, and their kernels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from . import meta
from .devices import device_of
from .dims import as_int
from .dtypes import BOOL, COMPLEX, FLOATING, INTEGER, TENSOR_TYPES, DType, Tensor, cast, default_dtype, kind
from .errors import is_marked
from .places import CPU, card_of, current_place

_TOO_MANY = 2**59  # elements, from which Paddle's count of bytes can wrap around and allocate too little
_PYTHON_DTYPES = {bool: paddle.bool, int: paddle.int64, float: paddle.float64, complex: paddle.complex128}


def checked_dtype(dtype: Any) -> DType:
    if isinstance(dtype, paddle.dtype):
        return dtype
    if is_marked(dtype):
        dtype()  # which raises its mark
    if dtype not in _PYTHON_DTYPES:
        raise TypeError(f"argument 'dtype' must be a dtype, not {type(dtype).__name__}")
    return _PYTHON_DTYPES[dtype]


def destination(args: Sequence[Any], device: Any, dtype: Any) -> tuple[Any, DType | None]:
    """The device and dtype that a call of `to` names, by position or by keyword. A tensor stands for both."""
    for given in args:
        if isinstance(given, TENSOR_TYPES):
            device, dtype = device_of(given) if isinstance(given, Tensor) else None, given.dtype
        elif isinstance(given, (paddle.dtype, type)):
            dtype = given
        elif given is not None and not isinstance(given, bool):
            device = given
    return device, None if dtype is None else checked_dtype(dtype)


def or_default(dtype: DType | None) -> DType:
    return default_dtype() if dtype is None else dtype


def as_shape(sizes: Sequence[Any], size: Any = None) -> list[Any]:
    """A shape from `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if size is None:
        if not sizes:
            raise TypeError("missing 1 required positional argument: 'size'")
        size = sizes[0] if isinstance(sizes[0], (list, tuple)) and len(sizes) == 1 else sizes
    shape = [each if type(each) is int else as_int(each) for each in size]
    count = 1
    for each in shape:
        if type(each) is int:
            if each < 0:
                raise RuntimeError(f"Trying to create tensor with negative dimension {each}: {shape}")
            count *= each
    if count >= _TOO_MANY:
        raise RuntimeError(f"the number of bytes in a tensor of shape {shape} overflows")
    return shape


def shape_of(tensor: Tensor) -> list[Any]:
    """The shape, with each size that to_static does not know yet as a traced value."""
    shape = list(tensor.shape)
    if -1 not in shape:
        return shape
    traced = paddle.shape(tensor)
    return [traced[dim] if size < 0 else size for dim, size in enumerate(shape)]


def as_number(value: Any) -> Any:
    """A Python number from a NumPy one or a one-element tensor. A traced value stays."""
    return value.item() if isinstance(value, (paddle.Tensor, np.generic)) else value


def check_fits(number: Any, dtype: DType) -> None:
    """Raise as torch does for a number that the dtype cannot hold."""
    category = kind(dtype)
    if category in (BOOL, COMPLEX):
        return
    if category == FLOATING:
        fits = abs(number) <= 65504 or not paddle.finfo(dtype).max < abs(number) < math.inf
    else:
        limits = paddle.iinfo(dtype)  # torch lets a negative integer wrap around in uint8
        fits = (limits.min or (-limits.max if isinstance(number, int) else 0)) <= number.real <= limits.max
    if not fits or number.imag:
        raise RuntimeError(f"this value would overflow {dtype}")


def filled(shape: Sequence[Any], number: Any, dtype: DType) -> Tensor:
    """A constant tensor on the current device, exact for every dtype."""
    if paddle.in_dynamic_mode():
        if meta.state.shapes_only and shape:
            return meta.stand_in(shape, dtype)
        return _C_ops.full(shape, number, dtype, current_place())
    # While tracing, `full` rounds its value to a double, and to a float if a size is traced too.
    if kind(dtype) == COMPLEX or (kind(dtype) == INTEGER and abs(number) > 2**53):
        value = cast(from_array(np.array(number)), dtype)
    elif number != number:  # a saved program cannot hold NaN
        value = paddle.full([], 0, dtype) / paddle.full([], 0, dtype)
    elif all(type(size) is int for size in shape):
        return paddle.full(list(shape), number, dtype)
    else:
        value = paddle.full([], number, dtype)
    return paddle.expand(value, list(shape)) if shape else value


def counting(length: Any, dtype: DType = paddle.int64) -> Tensor:
    """0, 1, ..., length - 1."""
    if paddle.in_dynamic_mode():
        if length and card_of(current_place()) is not None:  # `arange` takes its ends as tensors that the host reads
            ones = filled([length], 1, paddle.int64)
            return cast(_C_ops.subtract(_C_ops.cumsum(ones, 0, False, False, False), ones), dtype)
        ends = (_C_ops.full([], number, paddle.int64, CPU) for number in (0, length, 1))
        return cast(_C_ops.arange(*ends, paddle.int64, current_place()), dtype)
    return cast(paddle.arange(0, length, 1, paddle.int64), dtype)


def from_array(array: Any) -> Tensor:
    """A copy of a NumPy array on the current device."""
    if paddle.in_dynamic_mode():
        return paddle.Tensor(array, current_place(), False, False, None, True)
    if array.dtype == np.int64 and ((array > 2**53) | (array < -(2**53))).any():  # a traced constant is a double
        high, low = (paddle.to_tensor(np.asarray(part)) for part in np.divmod(array, 2**32))
        return high * filled([], 2**32, paddle.int64) + low
    return paddle.to_tensor(array)
