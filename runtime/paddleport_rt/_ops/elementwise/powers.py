"""Powers."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, Tensor, is_tensor, kind
from ..._core.overlaps import check_distinct
from ..._core.promotion import result_type
from ..._core.registry import op, register
from ..._core.writes import call_in_place
from .operands import (
    REAL_NUMBERS,
    Formula,
    Operand,
    as_operand,
    broadcast,
    float32,
    float64,
    is_wide_float,
    is_zero,
    pointwise,
    select,
    with_slopes,
)
from .transcendental import reciprocal, rsqrt, sqrt

_SPECIAL_POWERS: dict[float, Formula] = {
    2: higher_order.square,
    3: lambda x: _C_ops.multiply(higher_order.square(x), x),
    1: _C_ops.assign,
    0.5: sqrt,
    -0.5: rsqrt,
    -1: reciprocal,
}


def _integer_power(base: Tensor, exponent: Tensor) -> Tensor:
    """By squaring: Paddle's kernel goes through a double, and loses digits."""
    base, exponent = broadcast(base, exponent)
    result, rest, square = paddle.ones_like(base), paddle.abs(exponent), base
    known = isinstance(rest, paddle.Tensor)
    for _ in range(int(rest.numpy().max(initial=0)).bit_length() if known else 63):
        result = select(rest % 2 == 1, result * square, result)
        square, rest = square * square, _C_ops.floor_divide(rest, paddle.full_like(rest, 2))
    return select((exponent < 0) & (paddle.abs(base) != 1), 0, result)


def _repeated_product(base: Tensor, count: int) -> Tensor:
    if count < 2:
        return _C_ops.assign(base) if count else paddle.ones_like(base)
    square = _C_ops.multiply(base, base)
    even = square if count < 4 else _repeated_product(square, count // 2)
    return _C_ops.multiply(even, base) if count % 2 else even


def _power(base: Tensor, exponent: Tensor) -> Tensor:
    if kind(base.dtype) < FLOATING:
        return _integer_power(base, exponent)
    result = _C_ops.elementwise_pow(base, exponent)
    return select(is_zero(exponent), 1, result) if kind(base.dtype) == COMPLEX else result


def _slope_of_exponent(base: Tensor, exponent: Tensor) -> Tensor:
    flat = (is_zero(base)) & (paddle.real(exponent) >= 0 if kind(base.dtype) == COMPLEX else exponent >= 0)
    base = select(flat, 1, base)
    return _pow(base, exponent) * _C_ops.log(base)


_pow: Formula = with_slopes(
    _power, lambda base, exponent: select(is_zero(exponent), 0, exponent * _pow(base, exponent - 1)), _slope_of_exponent
)


@op(inplace=True)
def pow(input: Operand, exponent: Operand) -> Tensor:
    if isinstance(exponent, REAL_NUMBERS) and is_tensor(input):
        special = _SPECIAL_POWERS.get(exponent)
        if is_wide_float(input):
            if special is not None:
                return special(input)
            if input.dtype is float32 and exponent:  # type: ignore[union-attr]
                return _C_ops.pow(input, exponent)  # this kernel rounds the exponent to float32
        elif isinstance(exponent, float) or kind(input.dtype) >= FLOATING:  # type: ignore[union-attr]
            if special is not None:
                return pointwise(lambda base, _: special(base), input, exponent)
        elif exponent < 0:
            raise RuntimeError("an integer tensor has no negative integer powers; cast it to a floating dtype")
        elif type(exponent) is int and exponent < 64:
            if input.dtype is paddle.int64:  # type: ignore[union-attr]
                return _repeated_product(input, exponent)
            return pointwise(lambda base, _: _repeated_product(base, exponent), input, exponent)
    return pointwise(_pow, input, exponent)


@op(inplace=True)
def square(input: Tensor) -> Tensor:
    if is_wide_float(input):
        return higher_order.square(input)
    operand = as_operand(input, paddle.int64) if kind(input.dtype) == BOOL else input
    return pointwise(lambda x: _C_ops.multiply(x, x), operand)


@op()
def float_power(input: Operand, exponent: Operand) -> Tensor:
    dtype = paddle.complex128 if COMPLEX in (kind(result_type(input)), kind(result_type(exponent))) else float64
    return pow(as_operand(input, dtype), as_operand(exponent, dtype) if is_tensor(exponent) else exponent)


def _float_power_in_place(input: Tensor, exponent: Operand) -> Tensor:
    if input.dtype not in (float64, paddle.complex128):
        raise RuntimeError(f"the base given to float_power_ has dtype {input.dtype} but the result needs a double")
    check_distinct(input)
    return call_in_place(float_power, input, (exponent,), {})


register("float_power_", _float_power_in_place, function=False)
