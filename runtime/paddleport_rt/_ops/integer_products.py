"""Exact matrix products of integers. Paddle's CPU kernel computes them in float32."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor, cast
from .._core.factories import filled

_DIGIT_BITS = 16  # a double holds a sum of two million products of such digits


def _digits(tensor: Tensor, count: int) -> list[Tensor]:
    """Of its two's complement, lowest first, as doubles."""
    rest, base, digits = cast(tensor, paddle.int64), filled([], 2**_DIGIT_BITS, paddle.int64), []
    for _ in range(count):
        digits.append(cast(_C_ops.remainder(rest, base), paddle.float64))
        rest = _C_ops.floor_divide(rest, base)
    return digits


def _fits_double(left: Tensor, right: Tensor) -> bool:
    if not isinstance(left, Tensor) or not isinstance(right, Tensor):
        return False
    return float(paddle.sum(paddle.abs(left))) * float(paddle.max(paddle.abs(right))) < 2**53


def integer_product(left: Tensor, right: Tensor, flip_left: bool = False, flip_right: bool = False) -> Tensor:
    """It wraps around as torch's does."""

    def exact(a: Tensor, b: Tensor) -> Tensor:
        return cast(_C_ops.matmul(a, b, flip_left, flip_right), paddle.int64)

    wide = cast(left, paddle.float64), cast(right, paddle.float64)
    if _fits_double(*wide):
        return cast(exact(*wide), left.dtype)
    count = 4 if left.dtype == paddle.int64 else 2
    first, second = _digits(left, count), _digits(right, count)
    terms = [
        _C_ops.multiply(exact(first[i], second[j]), filled([], 2 ** (_DIGIT_BITS * (i + j)), paddle.int64))
        for i in range(count)
        for j in range(count - i)
    ]
    return cast(sum(terms[1:], terms[0]), left.dtype)
