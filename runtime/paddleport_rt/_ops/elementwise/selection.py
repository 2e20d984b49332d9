"""Operations that pick, for each element, one of their operands."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.dtypes import COMPLEX, FLOATING, Tensor, cast, is_tensor, kind
from ..._core.factories import as_number, check_fits
from ..._core.kernels import by_parts
from ..._core.registry import op
from ..._core.second_order import is_recording
from ..._core.values import is_readable, may_have_nan, to_array
from ..._core.zero_gradients import guard_relu
from ..gathering.masks import nonzero
from .operands import (
    REAL_NUMBERS,
    Operand,
    as_operand,
    check_not_bool,
    common_dtype,
    is_wide_float,
    is_zero,
    pointwise,
    select,
    working_dtype,
)


def _choose(condition: Tensor, chosen: Any, other: Any, dtype: Any) -> Tensor:
    working = working_dtype(dtype)
    chosen, other = (cast(as_operand(each, dtype), working) for each in (chosen, other))
    return cast(select(condition, chosen, other), dtype)


@op(method=False)
def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return nonzero(condition, as_tuple=True)
    if condition.dtype is not paddle.bool:
        if condition.dtype not in (paddle.bool, paddle.uint8):
            raise RuntimeError(f"the condition of where is {condition.dtype}, and must be bool")
        condition = cast(condition, paddle.bool)
    if is_wide_float(input):
        if type(other) in REAL_NUMBERS or (is_tensor(other) and other.dtype is input.dtype):
            return select(condition, input, other)
    elif type(input) in REAL_NUMBERS and is_wide_float(other):
        return select(condition, input, other)
    return _choose(condition, input, other, common_dtype(input, other))


@op(name="where", function=False)
def where_method(input: Tensor, condition: Tensor, other: Operand) -> Tensor:
    return where(condition, input, other)


@op(inplace=True)
def masked_fill(input: Tensor, mask: Tensor, value: Operand) -> Tensor:
    if mask.dtype is not paddle.bool and mask.dtype != paddle.bool:
        raise RuntimeError(f"the mask of masked_fill is {mask.dtype}, and must be bool")
    if not is_tensor(value):
        value = as_number(value)
        check_fits(value, input.dtype)
        if type(value) in REAL_NUMBERS and is_wide_float(input):
            return select(mask, value, input)
    elif value.ndim:  # type: ignore[union-attr]
        raise RuntimeError("masked_fill_ only supports a 0-dimensional value tensor")
    elif kind(value.dtype) == COMPLEX != kind(input.dtype):  # type: ignore[union-attr]
        check_fits(as_number(value), input.dtype)
    return _choose(mask, value, input, input.dtype)


def _winner(x: Tensor, y: Tensor, x_wins: Tensor, y_wins: Tensor) -> Tensor:
    """Ties share the gradient. Paddle's own turns an infinite one into NaN, as in `sqrt(maximum(x, zero))`."""
    if is_readable(x_wins) and (to_array(x_wins) | to_array(y_wins)).all():
        return select(x_wins, x, y)
    return select(x_wins, x, select(y_wins, y, x / 2 + y / 2))


def _larger(x: Tensor, y: Tensor) -> Tensor:
    return _winner(x, y, x > y, x < y) if is_recording(x, y) else _C_ops.maximum(x, y)


def _smaller(x: Tensor, y: Tensor) -> Tensor:
    return _winner(x, y, x < y, x > y) if is_recording(x, y) else _C_ops.minimum(x, y)


@op()
def maximum(input: Tensor, other: Tensor) -> Tensor:
    return pointwise(_larger, input, other, highest=FLOATING)


@op()
def minimum(input: Tensor, other: Tensor) -> Tensor:
    return pointwise(_smaller, input, other, highest=FLOATING)


@op()
def fmax(input: Tensor, other: Tensor) -> Tensor:
    return pointwise(lambda x, y: select((x >= y) | (y != y), x, y), input, other, highest=FLOATING)


@op()
def fmin(input: Tensor, other: Tensor) -> Tensor:
    return pointwise(lambda x, y: select((x <= y) | (y != y), x, y), input, other, highest=FLOATING)


def _at_least(x: Tensor, low: Tensor) -> Tensor:
    return select((x < low) | (low != low), low, x)


def _at_most(x: Tensor, high: Tensor) -> Tensor:
    return select((x > high) | (high != high), high, x)


@op(aliases=["clip"])
def clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    if min is None and max is None:
        raise RuntimeError("clamp needs min, max or both")
    low, high = -math.inf if min is None else min, math.inf if max is None else max
    if type(low) in REAL_NUMBERS and type(high) in REAL_NUMBERS and low <= high and is_wide_float(input):
        return higher_order.clip(input, float(low), float(high))
    bounds = [bound for bound in (min, max) if bound is not None]
    dtype = common_dtype(input, *bounds)
    for bound in bounds:
        if not is_tensor(bound):
            check_fits(as_number(bound), dtype)
    if len(bounds) == 1:
        return pointwise(_at_most if min is None else _at_least, input, *bounds, highest=FLOATING)
    return pointwise(lambda x, low, high: _at_most(_at_least(x, low), high), input, min, max, highest=FLOATING)


@op(inplace=True)
def clamp_min(input: Tensor, min: Operand) -> Tensor:
    return clamp(input, min)


@op(inplace=True)
def clamp_max(input: Tensor, max: Operand) -> Tensor:
    return clamp(input, None, max)


def _rectify(x: Tensor) -> Tensor:
    if kind(x.dtype) < FLOATING:
        return select(x <= 0, 0, x)
    if not isinstance(x, paddle.Tensor):
        return _C_ops.relu(x)
    if not is_recording(x):
        return _C_ops.clip(x, 0.0, math.inf)
    # Paddle's relu turns NaN into 0, but the two kernels above lack its second derivative or its gradient at 0.
    return select(x <= 0, 0, x) if may_have_nan(x) else guard_relu(_C_ops.relu(x))


@op(inplace=True)
def relu(input: Tensor) -> Tensor:
    if is_wide_float(input):
        return _rectify(input)
    check_not_bool("relu", input)
    return pointwise(_rectify, input, highest=FLOATING)


@op(inplace=True)
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    if input.dtype != values.dtype:
        raise RuntimeError("both operands of heaviside need the same dtype")
    return pointwise(lambda x, y: select(is_zero(x), y, cast(x > 0, x.dtype)), input, values, highest=FLOATING)


@op(inplace=True)
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    if kind(input.dtype) < FLOATING:
        return _C_ops.assign(input)
    if kind(input.dtype) == COMPLEX:
        return by_parts(lambda part: nan_to_num(part, nan, posinf, neginf), input)
    largest = paddle.finfo(input.dtype).max

    def replace(x: Tensor) -> Tensor:
        result = select(x != x, float(nan or 0), x)
        result = select(x == math.inf, largest if posinf is None else float(posinf), result)
        return select(x == -math.inf, -largest if neginf is None else float(neginf), result)

    return pointwise(replace, input)
