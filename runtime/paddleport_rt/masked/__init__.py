"""`torch.masked`'s functions, which leave out the elements where `mask` is False."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .. import _functions as ops
from .._core.dims import Dims
from .._core.dtypes import BOOL, FLOATING, DType, Tensor, cast, kind
from .._core.promotion import to_floating
from .._core.registry import Operation
from .._ops.elementwise import arithmetic, selection, transcendental
from .._ops.elementwise.comparison import isnan
from .._ops.reductions import extremes, scans, sums
from .._ops.reductions import softmax as softmaxes
from .._ops.reductions.axes import axes_of
from .._ops.reductions.statistics import squared_size
from ..linalg import vector_norm

__all__ = [
    *("amax", "amin", "argmax", "argmin", "cumprod", "cumsum", "log_softmax", "logaddexp", "logsumexp", "mean"),
    *("median", "norm", "normalize", "prod", "softmax", "softmin", "std", "sum", "var"),
]


def _filled(input: Tensor, mask: Tensor | None, value: Any) -> Tensor:
    """The input with `value` where it is masked out. An infinity stands for an integer dtype's extreme."""
    if mask is None:
        return input
    if value in (math.inf, -math.inf) and kind(input.dtype) < FLOATING:
        if kind(input.dtype) == BOOL:
            value = value > 0
        else:
            value = paddle.iinfo(input.dtype).max if value > 0 else paddle.iinfo(input.dtype).min
    result = selection.masked_fill(input, ~cast(mask, paddle.bool), value)
    if result.shape != input.shape:
        raise IndexError(f"mask of shape {list(mask.shape)} does not broadcast to the input's {list(input.shape)}")
    return result


def _reduction(reduce: Operation, neutral: float) -> Operation:
    def function(
        input: Tensor,
        dim: Dims = None,
        *,
        keepdim: bool = False,
        dtype: DType | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        return reduce(_filled(input, mask, neutral), dim, bool(keepdim), dtype=dtype)

    return function


def _cast_after(reduce: Operation) -> Operation:
    def function(input: Tensor, dim: Dims, keepdim: bool, dtype: DType | None) -> Tensor:
        return cast(reduce(input, dim, keepdim), input.dtype if dtype is None else dtype)  # positions too, in torch

    return function


def _product(input: Tensor, dim: Dims, keepdim: bool, dtype: DType | None) -> Tensor:
    for axis in sorted(axes_of(input, dim), reverse=True) or [0]:
        input = sums.prod(input, axis, keepdim, dtype=dtype)
    return input


def _along(function: Operation, neutral: float) -> Operation:
    def call(input: Tensor, dim: int, *, dtype: DType | None = None, mask: Tensor | None = None) -> Tensor:
        return function(_filled(input, mask, neutral), dim, dtype=input.dtype if dtype is None else dtype)

    return call


sum = _reduction(sums.total, 0)
prod = _reduction(_product, 1)
amax = _reduction(_cast_after(extremes.amax), -math.inf)
amin = _reduction(_cast_after(extremes.amin), math.inf)
argmax = _reduction(_cast_after(extremes.argmax), -math.inf)
argmin = _reduction(_cast_after(extremes.argmin), math.inf)
logsumexp = _reduction(_cast_after(sums.logsumexp), -math.inf)
cumsum = _along(scans.cumsum, 0)
cumprod = _along(scans.cumprod, 1)
softmax = _along(softmaxes.softmax, -math.inf)
log_softmax = _along(softmaxes.log_softmax, -math.inf)
softmin = _along(lambda input, dim, dtype: softmaxes.softmax(arithmetic.neg(input), dim, dtype), math.inf)


def _count(input: Tensor, dim: Dims, keepdim: bool, mask: Tensor | None) -> Tensor:
    return sum(paddle.ones(input.shape, paddle.int64), dim, keepdim=keepdim, mask=mask)


def mean(
    input: Tensor, dim: Dims = None, *, keepdim: bool = False, dtype: DType | None = None, mask: Tensor | None = None
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    if kind(dtype) < FLOATING:
        raise ValueError(f"mean needs floating or complex values, not {dtype}; cast first, or pass dtype")
    return arithmetic.div(sum(input, dim, keepdim=keepdim, dtype=dtype, mask=mask), _count(input, dim, keepdim, mask))


def median(
    input: Tensor, dim: int = -1, *, keepdim: bool = False, dtype: DType | None = None, mask: Tensor | None = None
) -> Tensor:
    dtype = input.dtype if dtype is None else dtype
    values = ops.nanmedian(_filled(to_floating(input), mask, math.nan), dim, keepdim).values
    if kind(input.dtype) == FLOATING:
        return values
    if sums.any_true(isnan(values)):
        raise ValueError("a row is wholly masked, and an integer median cannot be NaN")
    return cast(values, dtype)


def logaddexp(
    input: Tensor,
    other: Tensor,
    *,
    dtype: DType | None = None,
    input_mask: Tensor | None = None,
    other_mask: Tensor | None = None,
) -> Tensor:
    result = transcendental.logaddexp(_filled(input, input_mask, -math.inf), _filled(other, other_mask, -math.inf))
    return cast(result, input.dtype if dtype is None else dtype)


def norm(
    input: Tensor,
    ord: float = 2.0,
    dim: Dims = None,
    *,
    keepdim: bool = False,
    dtype: DType | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    values = _filled(input, mask, math.inf if ord == -math.inf else 0)
    return vector_norm(values, ord, dim, bool(keepdim), dtype=dtype)


def normalize(
    input: Tensor, ord: float, dim: int, *, eps: float = 1e-12, dtype: DType | None = None, mask: Tensor | None = None
) -> Tensor:
    size = norm(input, ord, dim, keepdim=True, dtype=dtype, mask=mask)
    return arithmetic.div(_filled(input, mask, 0), selection.clamp_min(size, eps))


def _spread(root: bool) -> Operation:
    def function(
        input: Tensor,
        dim: Dims = None,
        unbiased: bool | None = None,
        *,
        correction: float | None = None,
        keepdim: bool = False,
        dtype: DType | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        if unbiased is not None and correction is not None:
            raise RuntimeError("pass unbiased or correction, not both")
        if correction is None:
            correction = 1 if unbiased is None else int(unbiased)
        x = to_floating(input if dtype is None else cast(input, dtype))
        deviations = squared_size(arithmetic.sub(x, mean(x, dim, keepdim=True, mask=mask)))
        freedom = selection.clamp_min(arithmetic.sub(_count(x, dim, keepdim, mask), correction), 0)
        result = arithmetic.div(sum(deviations, dim, keepdim=keepdim, mask=mask), freedom)
        return cast(transcendental.sqrt(result) if root else result, x.dtype)

    return function


var, std = _spread(root=False), _spread(root=True)
