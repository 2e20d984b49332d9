"""Sums, products, quotients and their fused forms."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from ..._core.dtypes import BOOL, COMPLEX, FLOATING, INTEGER, TENSOR_TYPES, Number, Tensor, cast, is_tensor, kind
from ..._core.factories import as_number, filled
from ..._core.promotion import number_dtype, result_type
from ..._core.registry import op
from ..._core.scattering import holds
from ..._cpu import arithmetic as quick
from ..._cpu.copies import dense
from .operands import (
    REAL_NUMBERS,
    Formula,
    Operand,
    check_not_bool,
    common_dtype,
    is_wide_float,
    pointwise,
    run,
    select,
    with_slopes,
)


def _is_pair(input: Any, other: Any) -> bool:
    """Whether Paddle's kernel takes these as they are."""
    return isinstance(input, TENSOR_TYPES) and isinstance(other, TENSOR_TYPES) and input.dtype is other.dtype


def scaled(tensor: Tensor, factor: float) -> Tensor:
    return _C_ops.scale(dense(tensor), factor, -0.0, True)  # adding -0.0 keeps the sign of a zero


def _with_alpha(kernel: Formula, input: Operand, other: Operand, alpha: Any) -> Tensor:
    if type(alpha) is int and alpha == 1:
        return pointwise(kernel, input, other)
    if type(alpha) in REAL_NUMBERS and is_wide_float(other) and _is_pair(input, other):
        return run(kernel, input, scaled(other, alpha))
    alpha = as_number(alpha)
    dtype = common_dtype(input, other)
    if not is_tensor(alpha) and kind(number_dtype(alpha)) > max(kind(dtype), INTEGER):
        raise RuntimeError(f"a {type(alpha).__name__} alpha does not fit {dtype} operands")
    if kind(dtype) == BOOL:
        alpha = bool(alpha)
    return pointwise(lambda x, y, factor: kernel(x, _C_ops.multiply(y, factor)), input, other, alpha)


@op()
def add(input: Operand, other: Operand, _tensor: Tensor | None = None, *, alpha: Number = 1) -> Tensor:
    if _tensor is not None:  # torch still accepts add(input, alpha, other)
        other, alpha = _tensor, other
    if type(alpha) is int and alpha == 1:
        if _is_pair(input, other):
            return run(quick.add, input, other)
        if type(other) in REAL_NUMBERS and is_wide_float(input):
            return _C_ops.scale(dense(input), 1.0, other, True)
    return _with_alpha(_C_ops.add, input, other, alpha)


@op(aliases=["subtract"])
def sub(input: Operand, other: Operand, _tensor: Tensor | None = None, *, alpha: Number = 1) -> Tensor:
    if _tensor is not None:
        other, alpha = _tensor, other
    if type(alpha) is int and alpha == 1:
        if is_wide_float(input):
            if _is_pair(input, other):
                return run(quick.subtract, input, other)
            if type(other) in REAL_NUMBERS:
                return _C_ops.scale(dense(input), 1.0, -other, True)
        elif type(input) in REAL_NUMBERS and is_wide_float(other):
            return _C_ops.scale(dense(other), -1.0, input, True)
    if BOOL in (kind(common_dtype(input)), kind(common_dtype(other))):
        raise RuntimeError("cannot subtract with a bool tensor; write a ^ b, or ~mask for 1 - mask")
    return _with_alpha(_C_ops.subtract, input, other, alpha)


@op(method=False)
def rsub(input: Tensor, other: Operand, alpha: Number = 1) -> Tensor:
    return sub(other, input, alpha=alpha)


@op(aliases=["multiply"])
def mul(input: Operand, other: Operand) -> Tensor:
    if _is_pair(input, other):
        return run(quick.multiply, input, other)
    if type(other) in REAL_NUMBERS and is_wide_float(input):
        return scaled(input, other)  # type: ignore[arg-type]
    return pointwise(_C_ops.multiply, input, other)


def _nonzero(divisor: Tensor) -> Tensor:
    if kind(divisor.dtype) < FLOATING and isinstance(divisor, paddle.Tensor) and not holds(cast(divisor, paddle.bool)):
        raise RuntimeError("ZeroDivisionError")
    return divisor


def _truncated_rest(x: Tensor, y: Tensor) -> Tensor:
    if kind(x.dtype) == FLOATING:
        return _C_ops.copysign(_C_ops.remainder(_C_ops.abs(x), _C_ops.abs(y)), x)
    rest = _C_ops.remainder(x, _nonzero(y))
    return select((rest != 0) & ((x < 0) ^ (y < 0)), rest - y, rest)


def _truncated_quotient(x: Tensor, y: Tensor) -> Tensor:
    if kind(x.dtype) == FLOATING:
        return _C_ops.trunc(_C_ops.divide(x, y))
    return _C_ops.floor_divide(x - _truncated_rest(x, y), y)


_ROUNDED_QUOTIENTS = {
    "floor": with_slopes(lambda x, y: _C_ops.floor_divide(x, _nonzero(y)), None, None),
    "trunc": with_slopes(_truncated_quotient, None, None),
}
_fmod = with_slopes(_truncated_rest, lambda x, y: paddle.ones_like(x), lambda x, y: -_ROUNDED_QUOTIENTS["trunc"](x, y))
_remainder = with_slopes(
    lambda x, y: _C_ops.remainder(x, _nonzero(y)),
    lambda x, y: paddle.ones_like(x),
    lambda x, y: -_ROUNDED_QUOTIENTS["floor"](x, y),
)


def _over_number(tensor: Tensor, number: Any) -> Tensor:
    mantissa, exponent = math.frexp(number)
    if mantissa == 0.5 and abs(exponent) < 100:  # any other reciprocal would round a second time
        return scaled(tensor, 1 / number)
    return quick.divide(tensor, filled([], float(number), tensor.dtype))


@op(aliases=["divide"])
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None:
        if is_wide_float(input):
            if _is_pair(input, other):
                return run(quick.divide, input, other)
            if type(other) in REAL_NUMBERS:
                return _over_number(input, other)
        return pointwise(_C_ops.divide, input, other, floating=True)
    if rounding_mode not in _ROUNDED_QUOTIENTS:
        raise RuntimeError(f"unknown rounding_mode {rounding_mode!r}; choose 'floor', 'trunc' or None")
    check_not_bool("div", input, other)
    return pointwise(_ROUNDED_QUOTIENTS[rounding_mode], input, other, highest=FLOATING)


@op(inplace=True)
def true_divide(input: Operand, other: Operand) -> Tensor:
    return div(input, other)


@op(inplace=True)
def floor_divide(input: Operand, other: Operand) -> Tensor:
    return div(input, other, rounding_mode="floor")


@op(inplace=True)
def remainder(input: Operand, other: Operand) -> Tensor:
    check_not_bool("remainder", input, other)
    return pointwise(_remainder, input, other, highest=FLOATING)


@op(inplace=True)
def fmod(input: Tensor, other: Operand) -> Tensor:
    check_not_bool("fmod", input, other)
    return pointwise(_fmod, input, other, highest=FLOATING)


@op(aliases=["negative"], inplace=True)
def neg(input: Tensor) -> Tensor:
    if is_wide_float(input):
        return scaled(input, -1.0)
    if kind(input.dtype) == BOOL:
        raise RuntimeError("cannot negate a bool tensor; write ~mask to invert it")
    return pointwise(_C_ops.subtract, 0, input)


@op()
def positive(input: Tensor) -> Tensor:
    check_not_bool("positive", input)
    return input


def _add_fused(kernel: Formula, input: Tensor, first: Any, second: Tensor, third: Any, value: Any) -> Tensor:
    if third is not None:  # torch still accepts addcmul(input, value, tensor1, tensor2)
        value, first, second = first, second, third
    if type(value) in REAL_NUMBERS and is_wide_float(input) and _is_pair(input, first) and _is_pair(input, second):
        return run(_C_ops.add, input, run(kernel, first if value == 1 else scaled(first, value), second))
    if kernel is _C_ops.divide and kind(result_type(first, second)) < FLOATING:
        raise RuntimeError("addcdiv cannot divide two integer tensors; cast one of them to a floating dtype")
    check_not_bool("addcmul", input, first, second)
    value = as_number(value)
    if isinstance(value, float) and kind(result_type(input, first, second)) < FLOATING:
        value = int(value)
    return pointwise(lambda x, y, z, factor: x + kernel(factor * y, z), input, first, second, value)


@op()
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, _tensor: Any = None, *, value: Number = 1) -> Tensor:
    return _add_fused(_C_ops.multiply, input, tensor1, tensor2, _tensor, value)


@op()
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, _tensor: Any = None, *, value: Number = 1) -> Tensor:
    return _add_fused(_C_ops.divide, input, tensor1, tensor2, _tensor, value)


def _interpolate(start: Tensor, end: Tensor, weight: Tensor) -> Tensor:
    # Starting from the nearer end makes both ends exact.
    near = _C_ops.abs(weight.detach()) < 0.5
    return select(near, start, end) + (weight - cast(~near, weight.dtype)) * (end - start)


@op()
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    if type(weight) is float and is_wide_float(input) and _is_pair(input, end):
        gap = run(_C_ops.subtract, end, input)
        if abs(weight) < 0.5:
            return _C_ops.add(input, scaled(gap, weight))
        return _C_ops.add(end, scaled(gap, weight - 1))
    if kind(input.dtype) not in (FLOATING, COMPLEX) or input.dtype != end.dtype:
        raise RuntimeError(f"lerp expected `input` and `end` of one floating dtype, but got {input.dtype}, {end.dtype}")
    return pointwise(_interpolate, input, end, weight)
