"""Variance, covariance and correlation."""

from __future__ import annotations

import warnings
from typing import Any

import paddle

from ..._core import higher_order
from ..._core.dims import is_empty
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, INTEGER, Tensor, cast, conjugate, is_tensor, kind, real_dtype
from ..._core.kernels import by_parts
from ..._core.promotion import to_floating
from ..._core.registry import Operation, op
from ..elementwise.arithmetic import div, mul, sub
from ..elementwise.operands import is_zero, select, working_dtype
from ..elementwise.selection import clamp
from ..elementwise.transcendental import sqrt
from ..products import mm
from ..views.strides import diagonal
from .axes import axes_of, count_of
from .sums import mean, total


def squared_size(x: Tensor) -> Tensor:
    if kind(x.dtype) == COMPLEX:
        return higher_order.square(paddle.real(x)) + higher_order.square(paddle.imag(x))
    return higher_order.square(x)


def _root(variance: Tensor) -> Tensor:
    """A square root whose gradient at zero is zero."""
    if variance.stop_gradient:
        return sqrt(variance)
    constant = is_zero(variance)
    return select(constant, 0, sqrt(select(constant, 1, variance)))


def _spread(name: str) -> Operation:
    def function(
        input: Tensor, dim: Any = None, unbiased: bool | None = None, keepdim: bool = False, *, correction: Any = None
    ) -> Any:
        if isinstance(dim, bool):  # var(input, unbiased)
            dim, unbiased = None, dim
        if correction is None:
            correction = 1 if unbiased is None else int(unbiased)
        if kind(input.dtype) < FLOATING:
            raise RuntimeError("std and var need floating or complex values")
        x, axes = cast(input, working_dtype(input.dtype)), axes_of(input, dim)
        freedom = count_of(x, axes) - correction
        if not is_tensor(freedom) and freedom <= 0:
            warnings.warn(f"{name}(): degrees of freedom is <= 0.", stacklevel=3)
            freedom = 0
        # Subtracting one element of each group first makes the variance of equal values exactly zero.
        origin = x.detach()
        if axes and not is_empty(x) and x.ndim <= 6:  # the most that `slice` takes
            x = x - paddle.slice(origin, axes, [0] * len(axes), [1] * len(axes))
        result = div(total(squared_size(x - mean(x, axes, True)), axes, keepdim), freedom)
        result = cast(_root(result) if name.startswith("std") else result, real_dtype(input.dtype))
        return (result, mean(input, axes, keepdim)) if name.endswith("mean") else result

    return op(name=name, method=not name.endswith("mean"))(function)


var, std, var_mean, std_mean = map(_spread, ("var", "std", "var_mean", "std_mean"))


def _checked_weights(name: str, weights: Tensor, category: int, count: int) -> Tensor:
    if weights.ndim > 1 or kind(weights.dtype) != category or weights.size != count:
        wanted = "integral" if category == INTEGER else "floating point"
        raise RuntimeError(f"cov(): expected {name} to be a vector of {wanted} dtype, one for each of {count} columns")
    if count and (weights.numpy() < 0).any():
        raise RuntimeError(f"cov(): {name} cannot be negative")
    return weights


@op()
def cov(
    input: Tensor, *, correction: int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None
) -> Tensor:
    if input.ndim > 2 or kind(input.dtype) == BOOL:
        raise RuntimeError("cov needs a vector or a matrix of numbers, not of bools")
    x = to_floating(input)
    while x.ndim < 2:
        x = paddle.unsqueeze(x, 0)
    count = x.shape[1]
    weights = paddle.ones([count], paddle.int64)
    if fweights is not None:
        weights = mul(weights, _checked_weights("fweights", fweights, INTEGER, count))
    if aweights is not None:
        weights = mul(weights, _checked_weights("aweights", aweights, FLOATING, count))
    weight = total(weights)
    if count and not weight:
        raise RuntimeError("cov cannot divide by weights whose sum is zero")
    lost = (
        correction
        if aweights is None or not correction
        else div(mul(total(mul(weights, aweights)), correction), weight)
    )
    freedom = sub(weight, lost)
    if freedom <= 0:
        warnings.warn("cov(): degrees of freedom is <= 0.", stacklevel=3)
        freedom = paddle.zeros_like(freedom)
    centred = sub(x, div(total(mul(x, weights), 1, True), weight))
    product = mm(centred, paddle.transpose(conjugate(mul(centred, weights)), [1, 0]))
    result = div(product, freedom)
    return paddle.reshape(result, []) if x.shape[0] == 1 else result


@op()
def corrcoef(input: Tensor) -> Tensor:
    covariance = cov(input)
    if not covariance.ndim or is_empty(covariance):
        return div(covariance, covariance)
    variances = diagonal(covariance)
    deviation = sqrt(cast(variances, real_dtype(variances.dtype)))
    result = div(div(covariance, paddle.unsqueeze(deviation, 1)), deviation)
    return by_parts(lambda values: clamp(values, -1, 1), result)
