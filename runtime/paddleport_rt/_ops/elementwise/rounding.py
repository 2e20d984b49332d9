"""Rounding, and the parts of a floating-point number."""

from __future__ import annotations

from typing import NamedTuple

import paddle
from paddle import _C_ops

from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ..._core.errors import refuse
from ..._core.promotion import result_type, to_floating
from ..._core.registry import op
from .operands import (
    Formula,
    Operand,
    broadcast,
    check_not_bool,
    float64,
    in_double,
    is_wide_float,
    pointwise,
    real_pointwise,
    same,
    select,
    with_slopes,
)
from .transcendental import exp2

_floor = with_slopes(_C_ops.floor, None)
_ceil = with_slopes(_C_ops.ceil, None)
_trunc = with_slopes(_C_ops.trunc, None)
_nearest = with_slopes(lambda x: _C_ops.round(x, 0), None)


def _rounded(formula: Formula, input: Tensor) -> Tensor:
    if is_wide_float(input):
        return formula(input)
    check_not_bool("rounding", input)
    return _C_ops.assign(input) if kind(input.dtype) < FLOATING else real_pointwise(formula, input)


@op(inplace=True)
def floor(input: Tensor) -> Tensor:
    return _rounded(_floor, input)


@op(inplace=True)
def ceil(input: Tensor) -> Tensor:
    return _rounded(_ceil, input)


@op(aliases=["fix"], inplace=True)
def trunc(input: Tensor) -> Tensor:
    return _rounded(_trunc, input)


@op(inplace=True)
def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    if not decimals:
        return _rounded(_nearest, input)
    _check_floating("round", input)
    grow, shrink = (_C_ops.multiply, _C_ops.divide) if decimals > 0 else (_C_ops.divide, _C_ops.multiply)
    return pointwise(lambda x, unit: shrink(_nearest(grow(x, unit)), unit), input, 10.0 ** abs(decimals))


def _check_floating(name: str, input: Tensor) -> None:
    if kind(input.dtype) != FLOATING:
        raise RuntimeError(f"{name} is not implemented for {input.dtype}")


@op(inplace=True)
def frac(input: Tensor) -> Tensor:
    _check_floating("frac", input)
    return pointwise(lambda x: x - _trunc(x.detach()), input)


def _sign_of_bit(x: Tensor) -> Tensor:
    return _C_ops.copysign(paddle.ones_like(x), x.detach())


_copysign = with_slopes(
    lambda x, y: _C_ops.copysign(*broadcast(x, y)), lambda x, y: _C_ops.sign(x.detach()) * _sign_of_bit(y), None
)


@op(inplace=True)
def copysign(input: Tensor, other: Operand) -> Tensor:
    return real_pointwise(_copysign, input, other)


@op()
def signbit(input: Tensor) -> Tensor:
    return real_pointwise(lambda x: _sign_of_bit(x) < 0, input)


_nextafter = with_slopes(lambda x, y: _C_ops.nextafter(*broadcast(x, y)), lambda x, y: cast(~same(x, y), x.dtype), None)


@op(inplace=True)
def nextafter(input: Tensor, other: Tensor) -> Tensor:
    if result_type(input, other) in (paddle.float16, paddle.bfloat16):
        refuse("torch.nextafter", "Paddle has no half-precision kernel")
    return real_pointwise(_nextafter, input, other)


def _times_power_of_two(x: Tensor, exponent: Tensor) -> Tensor:
    """In two steps, because the power alone may overflow where the product does not."""
    half = _trunc(exponent.detach() * 0.5)
    return x * exp2(half) * exp2(exponent - half)


@op(inplace=True)
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    if kind(input.dtype) == FLOATING and kind(other.dtype) < FLOATING:
        return pointwise(in_double(_times_power_of_two), input, other)
    return pointwise(_C_ops.multiply, input, exp2(to_floating(other)))


class MantissaExponent(NamedTuple):
    mantissa: Tensor
    exponent: Tensor


@op()
def frexp(input: Tensor) -> MantissaExponent:
    _check_floating("frexp", input)
    x = cast(input, float64)
    size = _C_ops.abs(x.detach())
    size = select(paddle.isfinite(size) & (size > 0), size, 0.5)
    exponent = _floor(_C_ops.log2(size)) + 1
    # The logarithm of a number just below a power of two rounds up to that power.
    exponent = exponent - cast(_times_power_of_two(size, -exponent) < 0.5, float64)
    return MantissaExponent(cast(_times_power_of_two(x, -exponent), input.dtype), cast(exponent, paddle.int32))
