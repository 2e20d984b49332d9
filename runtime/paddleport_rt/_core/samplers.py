"""Each distribution from Paddle's kernels. Only `random.draw` calls these.

A sampler has the name of its aten operation. `rand` and `rand_like` are `uniform`, `randn` and `randn_like` are
`normal`, and `randint`, `randint_like` are `random`. Tensor parameters come detached and broadcast to the shape.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle.base.framework import _current_expected_place

from .dtypes import COMPLEX, DType, Tensor, cast, is_tensor, kind, real_dtype
from .factories import filled

SAMPLERS: dict[str, Callable[..., Tensor]] = {}


def _sampler(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def call(shape: Any, dtype: DType, **parameters: Any) -> Tensor:
        if 0 in [size for size in shape if type(size) is int]:
            return filled(shape, 0, dtype)
        return cast(function(shape, dtype, **parameters), dtype)

    SAMPLERS[function.__name__] = call
    return function


def _working(dtype: DType) -> DType:
    return paddle.float64 if dtype is paddle.float64 else paddle.float32


def _unit(shape: Any, dtype: DType) -> Tensor:
    """Uniform on [0, 1)."""
    if paddle.in_dynamic_mode():
        return paddle._C_ops.uniform(shape, dtype, 0.0, 1.0, 0, _current_expected_place())
    return paddle.uniform(shape, dtype, 0.0, 1.0)


def _standard_exponential(shape: Any) -> Tensor:
    return paddle.clip(-paddle.log1p(-_unit(shape, paddle.float64)), min=1e-30)


def _affine(values: Tensor, scale: Any, shift: Any) -> Tensor:
    if is_tensor(scale) or scale != 1:
        values = values * (cast(scale, values.dtype) if is_tensor(scale) else filled([], scale, values.dtype))
    if is_tensor(shift) or shift != 0:
        values = values + (cast(shift, values.dtype) if is_tensor(shift) else filled([], shift, values.dtype))
    return values


@_sampler
def uniform(shape: Any, dtype: DType, low: float = 0.0, high: float = 1.0) -> Tensor:
    if kind(dtype) == COMPLEX:
        return paddle.complex(*(uniform(shape, real_dtype(dtype), low, high) for _ in range(2)))
    working = _working(dtype)
    values = _affine(_unit(shape, working), high - low, low)
    if dtype is working and low == 0 and high == 1:
        return values
    # Rounding can reach the upper end, which is excluded.
    values, ends = (cast(cast(each, dtype), working) for each in (values, filled([], high, working)))
    return paddle.where(values >= ends, filled(shape, low, working), values)


@_sampler
def normal(shape: Any, dtype: DType, mean: Any = 0.0, std: Any = 1.0) -> Tensor:
    if kind(dtype) == COMPLEX:
        parts = (normal(shape, real_dtype(dtype), 0.0, math.sqrt(0.5)) for _ in range(2))
        return _affine(paddle.complex(*parts), std, mean if is_tensor(mean) else complex(mean, mean))
    if paddle.in_dynamic_mode():
        return _affine(
            paddle._C_ops.gaussian(shape, 0.0, 1.0, 0, _working(dtype), _current_expected_place()), std, mean
        )
    return _affine(paddle.randn(shape, dtype=_working(dtype)), std, mean)


@_sampler
def random(shape: Any, dtype: DType, low: int, high: int) -> Tensor:
    """Integers in [low, high)."""
    if low >= -(2**31) and high < 2**31:
        return paddle.randint(low, high, shape, dtype=paddle.int64)
    # Paddle's bounds are 32-bit: join three draws into 63 bits.
    a, b, c = (paddle.randint(0, 2**21, shape, dtype=paddle.int64) for _ in range(3))
    shift = filled([], 2**21, paddle.int64)
    bits, span = (a * shift + b) * shift + c, high - low
    if span >= 2**63:  # a 64th bit chooses between the lowest 2**63 values and the rest
        upper = _unit(shape, paddle.float64) >= 2**63 / span
        rest = random(shape, dtype, min(low + 2**63, high - 1), high) if span > 2**63 else bits
        return paddle.where(upper, rest, bits + filled([], low, paddle.int64))
    return paddle.remainder(bits, filled([], span, paddle.int64)) + filled([], low, paddle.int64)


@_sampler
def randperm(shape: Any, dtype: DType) -> Tensor:
    return paddle.randperm(shape[0], dtype=paddle.int64)


@_sampler
def bernoulli(shape: Any, dtype: DType, p: Any) -> Tensor:
    if not is_tensor(p):
        return _unit(shape, paddle.float32) < p
    return _unit(shape, _working(p.dtype)) < cast(p, _working(p.dtype))


@_sampler
def exponential(shape: Any, dtype: DType, lambd: float) -> Tensor:
    values = _standard_exponential(shape) / lambd
    return paddle.clip(values, min=2**-24) if dtype is paddle.float16 else values


@_sampler
def cauchy(shape: Any, dtype: DType, median: float, sigma: float) -> Tensor:
    return _affine(paddle.tan(_affine(_unit(shape, paddle.float64), math.pi, -math.pi / 2)), sigma, median)


@_sampler
def log_normal(shape: Any, dtype: DType, mean: float, std: float) -> Tensor:
    return paddle.exp(normal(shape, dtype, mean, std))


@_sampler
def geometric(shape: Any, dtype: DType, p: float) -> Tensor:
    return paddle.ceil(_standard_exponential(shape) / -math.log1p(-p))


@_sampler
def poisson(shape: Any, dtype: DType, rate: Tensor) -> Tensor:
    return paddle.poisson(cast(rate, paddle.float64))


@_sampler
def binomial(shape: Any, dtype: DType, count: Tensor, prob: Tensor) -> Tensor:
    return paddle.binomial(cast(count, paddle.float64), cast(prob, paddle.float64))


@_sampler
def _standard_gamma(shape: Any, dtype: DType, alpha: Tensor) -> Tensor:
    values = paddle.standard_gamma(cast(alpha, paddle.float64))
    return paddle.maximum(values, filled([], paddle.finfo(dtype).tiny, paddle.float64))


@_sampler
def _sample_dirichlet(shape: Any, dtype: DType, alpha: Tensor) -> Tensor:
    gammas, limits = _standard_gamma(shape, paddle.float64, alpha), paddle.finfo(dtype)
    shares = paddle.maximum(gammas / paddle.sum(gammas, -1, keepdim=True), filled([], limits.tiny, paddle.float64))
    return paddle.minimum(shares, filled([], 1 - limits.eps / 2, paddle.float64))


@_sampler
def multinomial(shape: Any, dtype: DType, weights: Tensor, replacement: bool) -> Tensor:
    """`weights` keeps its own shape."""
    weights = cast(weights, paddle.float64)
    if replacement or shape[-1] == 1:
        totals = paddle._C_ops.cumsum(weights, -1, False, False, False)
        points = paddle._C_ops.multiply(_unit(shape, paddle.float64), totals[..., -1:])
        return paddle._C_ops.searchsorted(totals, points, False, True)
    # An exponential race: the order of arrival is a draw without replacement.
    return paddle.topk(weights / _standard_exponential(weights.shape), shape[-1])[1]
