"""Comparisons, and tests for special values."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import _C_ops

from ..._core.dtypes import COMPLEX, FLOATING, Tensor, cast, kind
from ..._core.errors import UnsupportedError
from ..._core.factories import filled
from ..._core.promotion import to_floating
from ..._core.registry import Operation, op
from ..._core.values import is_moderate, to_array
from ..._cpu.arrays import all_in_host_memory, in_host_memory
from .operands import (
    REAL_NUMBERS,
    Formula,
    Operand,
    as_operand,
    common_dtype,
    is_wide_float,
    pointwise,
    real_pointwise,
    run,
    same,
)


def _half_parts(operand: Operand) -> tuple[Tensor, Tensor]:
    whole = as_operand(operand, paddle.complex64)
    return cast(paddle.real(whole), paddle.float16), cast(paddle.imag(whole), paddle.float16)


def _comparison(name: str, kernel: Formula, aliases: Sequence[str] = (), join: Formula | None = None) -> Operation:
    """`join` combines the answers for the real and imaginary parts; without it, complex numbers have none."""

    def compare(input: Operand, other: Operand) -> Tensor:
        if join and type(other) in REAL_NUMBERS and other == 0 and is_wide_float(input):
            return _C_ops.logical_not(input) if name == "eq" else cast(input, paddle.bool)
        if is_wide_float(input):
            if type(other) in REAL_NUMBERS:
                return kernel(input, filled([], float(other), input.dtype))  # type: ignore[union-attr, arg-type]
            if type(other) is Tensor and other.dtype is input.dtype:  # type: ignore[union-attr]
                return run(kernel, input, other)
        try:
            dtype = common_dtype(input, other)
        except UnsupportedError:  # complex32, which a comparison does not return
            if join is None:
                raise
            return join(*(run(kernel, x, y) for x, y in zip(_half_parts(input), _half_parts(other))))
        x, y = as_operand(input, dtype), as_operand(other, dtype)
        if kind(dtype) != COMPLEX:
            return run(kernel, x, y)
        if join is None:
            raise RuntimeError(f"{name} is not implemented for {dtype}")
        return join(run(kernel, paddle.real(x), paddle.real(y)), kernel(paddle.imag(x), paddle.imag(y)))

    return op(name=name, aliases=aliases, inplace=True)(compare)


eq = _comparison("eq", same, join=_C_ops.logical_and)
ne = _comparison("ne", lambda x, y: _C_ops.logical_not(same(x, y)), ["not_equal"], join=_C_ops.logical_or)
lt = _comparison("lt", _C_ops.less_than, ["less"])
le = _comparison("le", _C_ops.less_equal, ["less_equal"])
gt = _comparison("gt", _C_ops.greater_than, ["greater"])
ge = _comparison("ge", _C_ops.greater_equal, ["greater_equal"])


@op()
def isnan(input: Tensor) -> Tensor:
    return _C_ops.isnan(input) if kind(input.dtype) == FLOATING else ne(input, input)


@op()
def isinf(input: Tensor) -> Tensor:
    if kind(input.dtype) == COMPLEX:
        return isinf(paddle.real(input)) | isinf(paddle.imag(input))
    return real_pointwise(_C_ops.isinf, input.detach())


@op()
def isfinite(input: Tensor) -> Tensor:
    if kind(input.dtype) == COMPLEX:
        return isfinite(paddle.real(input)) & isfinite(paddle.imag(input))
    return real_pointwise(_C_ops.isfinite, input.detach())


@op()
def isposinf(input: Tensor) -> Tensor:
    return real_pointwise(_C_ops.equal, input, math.inf)


@op()
def isneginf(input: Tensor) -> Tensor:
    return real_pointwise(_C_ops.equal, input, -math.inf)


@op()
def isreal(input: Tensor) -> Tensor:
    return eq(paddle.imag(input), 0) if kind(input.dtype) == COMPLEX else paddle.ones_like(input, paddle.bool)


@op()
def isclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> Tensor:
    if input.dtype is not other.dtype and input.dtype != other.dtype:
        raise RuntimeError(f"{input.dtype} did not match {other.dtype}")
    if rtol < 0 or atol < 0:
        raise RuntimeError(f"a tolerance cannot be negative: rtol={rtol}, atol={atol}")

    def allows(error: Tensor, y: Tensor) -> Tensor:
        return _C_ops.less_equal(error, _C_ops.scale(_C_ops.abs(y), float(rtol), float(atol), True))

    def within(x: Tensor, y: Tensor) -> Tensor:
        error = _C_ops.abs(x - y)
        return _C_ops.isfinite(error) & allows(error, y)

    if is_wide_float(input) and is_moderate(error := _C_ops.abs(run(_C_ops.subtract, input.detach(), other.detach()))):
        return allows(error, other)
    close = eq(input, other)
    if rtol or atol:
        close = close | pointwise(within, to_floating(input.detach()), to_floating(other.detach()))
    return close | (isnan(input) & isnan(other)) if equal_nan and kind(input.dtype) >= FLOATING else close


def _all_true(mask: Tensor) -> bool:
    return 0 in mask.shape or (False not in to_array(mask) if in_host_memory(mask) else bool(paddle.all(mask)))


@op()
def allclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> bool:
    return _all_true(isclose(input, other, rtol, atol, equal_nan))


@op()
def equal(input: Tensor, other: Tensor) -> bool:
    if input.shape != other.shape:
        return False
    if is_wide_float(input) and other.dtype is input.dtype and all_in_host_memory(input, other):
        return not np.count_nonzero(to_array(input) != to_array(other))
    return _all_true(eq(input, other))
