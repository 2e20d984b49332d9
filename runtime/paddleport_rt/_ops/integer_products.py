"""Exact sums and products of integers, from kernels that take only floats.

A double holds 53 bits, so larger integers go through the kernel digit by digit. Results wrap around as torch's do.
"""

from __future__ import annotations

from collections.abc import Callable

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor, cast
from .._core.factories import filled
from .._core.values import is_readable

_EXACT_BITS = 53
_DIGIT_BITS = 16  # a double holds a sum of two million products of such digits


def _digits(tensor: Tensor, bits: int) -> list[Tensor]:
    """Of its two's complement, lowest first, as doubles."""
    rest, base, digits = cast(tensor, paddle.int64), filled([], 2**bits, paddle.int64), []
    for _ in range(0, 64 if tensor.dtype == paddle.int64 else 32, bits):
        digits.append(cast(_C_ops.remainder(rest, base), paddle.float64))
        rest = _C_ops.floor_divide(rest, base)
    return digits


def _joined(parts: list[tuple[Tensor, int]]) -> Tensor:
    """The sum of whole doubles, each shifted left by its number of bits."""
    terms = [_C_ops.multiply(cast(part, paddle.int64), filled([], 2**shift, paddle.int64)) for part, shift in parts]
    return sum(terms[1:], terms[0])


def _fits_double(left: Tensor, right: Tensor) -> bool:
    if not (is_readable(left) and is_readable(right)):
        return False
    return float(paddle.sum(paddle.abs(left))) * float(paddle.max(paddle.abs(right))) < 2**_EXACT_BITS


def exact_bilinear(kernel: Callable[[Tensor, Tensor], Tensor], left: Tensor, right: Tensor, terms: int) -> Tensor:
    """For a kernel whose every result is a sum of at most `terms` products."""
    wide = cast(left, paddle.float64), cast(right, paddle.float64)
    if _fits_double(*wide):
        return cast(cast(kernel(*wide), paddle.int64), left.dtype)
    bits = min(_DIGIT_BITS, (_EXACT_BITS - terms.bit_length()) // 2)
    first, second = _digits(left, bits), _digits(right, bits)
    places = [(i, j) for i in range(len(first)) for j in range(len(first) - i)]
    return cast(_joined([(kernel(first[i], second[j]), bits * (i + j)) for i, j in places]), left.dtype)


def exact_sums(kernel: Callable[[Tensor], Tensor], input: Tensor) -> Tensor:
    """In int64, for a kernel that adds elements up. It may be off by a rounding or two."""
    digits = enumerate(_digits(cast(input, paddle.int64), _DIGIT_BITS))
    return _joined([(paddle.round(kernel(digit)), _DIGIT_BITS * place) for place, digit in digits])


def integer_product(left: Tensor, right: Tensor, flip_left: bool = False, flip_right: bool = False) -> Tensor:
    terms = left.shape[-2 if flip_left and left.ndim > 1 else -1]
    return exact_bilinear(lambda a, b: _C_ops.matmul(a, b, flip_left, flip_right), left, right, terms)
