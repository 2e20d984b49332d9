"""Sums, means, products and counts."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from ..._core.adjoints import with_adjoint
from ..._core.dims import Dims, as_ints, is_empty
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, DType, Tensor, cast, conjugate, kind
from ..._core.promotion import to_floating
from ..._core.registry import op
from ..._core.second_order import is_recording
from ..._core.values import is_moderate
from ..._cpu import sums
from ..._cpu.arrays import is_large
from ..._cpu.copies import dense
from ..elementwise.arithmetic import div
from ..elementwise.comparison import isnan
from ..elementwise.operands import float32, float64, is_wide_float, select, working_dtype
from ..elementwise.selection import masked_fill
from ..elementwise.transcendental import exp
from .axes import accumulator_dtype, axes_of, count_of, part, reduce_nothing
from .scans import cumprod

# Paddle adds float32 values one after another along a dimension; past this many, the error would show.
_LONG_SUM = 4096


def _total(x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    shape = x.shape
    if 0 in shape:
        return reduce_nothing(x, axes, keepdim, 0, x.dtype)
    if len(axes) < len(shape) and x.dtype is float32:
        if axes and sums.suits(x):
            return sums.summed(x, axes, keepdim)
        count = shape[axes[0]] if len(axes) == 1 else math.prod([shape[axis] for axis in axes])
        if count > _LONG_SUM:
            return cast(_C_ops.sum(cast(x, float64), axes, None, keepdim), float32)
    return _C_ops.sum(dense(x), axes, None, keepdim)


def _widened(input: Tensor, dtype: DType) -> Tensor:
    return cast(cast(input, dtype), working_dtype(dtype) if kind(dtype) >= FLOATING else paddle.int64)


@op(name="sum")
def total(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    if dtype is None and is_wide_float(input):
        ndim = len(shape := input.shape)
        if 0 < math.prod(shape) <= _LONG_SUM and (dim is None or (type(dim) is int and -ndim <= dim < ndim)):
            return _C_ops.sum(input, [] if dim is None else [dim], None, keepdim)
        return _total(input, axes_of(input, dim), keepdim)
    dtype = accumulator_dtype(input, dtype)
    return cast(_total(_widened(input, dtype), axes_of(input, dim), keepdim), dtype)


@op()
def mean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    is_usual = dtype is None and is_wide_float(input)
    dtype = input.dtype if dtype is None else dtype
    if not is_usual and kind(dtype) < FLOATING:
        raise RuntimeError(f"mean needs floating or complex values, not {dtype}; cast first, or pass dtype")
    axes = axes_of(input, dim)
    count = count_of(input, axes)
    if is_usual:
        if type(count) is int and 0 < count <= _LONG_SUM and not is_empty(input) and not sums.suits(input):
            return _C_ops.mean(input, axes, keepdim)
        return div(_total(input, axes, keepdim), count)
    return cast(div(_total(_widened(input, dtype), axes, keepdim), count), dtype)


@op()
def nansum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    return total(masked_fill(input, isnan(input), 0), dim, keepdim, dtype=dtype)


@op()
def nanmean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    if kind(input.dtype) < FLOATING:
        raise RuntimeError(f"nanmean needs floating or complex values, not {input.dtype}")
    return div(nansum(input, dim, keepdim, dtype=dtype), total(~isnan(input), dim, keepdim))


@op()
def count_nonzero(input: Tensor, dim: Dims = None, *more: int) -> Tensor:
    return total(cast(input, paddle.bool), as_ints(dim, *more) if more else dim)


@op(function=False)
def sum_to_size(input: Tensor, *sizes: Any, size: Any = None) -> Tensor:
    shape = as_ints(*sizes) if size is None else as_ints(size)
    if not shape:
        return total(input)
    extra = input.ndim - len(shape)
    if extra < 0 or any(wanted not in (1, own) for wanted, own in zip(shape, input.shape[extra:])):
        raise RuntimeError(f"size {shape} is not expandable to size {list(input.shape)}.")
    ones = [extra + axis for axis, wanted in enumerate(shape) if wanted != input.shape[extra + axis]]
    result = total(input, ones, True) if ones else input
    return total(result, list(range(extra))) if extra else result


@op()
def prod(input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: DType | None = None) -> Tensor:
    dtype, axes = accumulator_dtype(input, dtype), axes_of(input, dim)
    if is_empty(input):
        return reduce_nothing(input, axes, keepdim, 1, dtype)
    x = _widened(input, dtype)
    if not axes:
        return cast(_C_ops.assign(x), dtype)
    # The kernel's gradient divides by each factor.
    if is_recording(x) and (kind(dtype) == COMPLEX or not paddle.all(cast(x, paddle.bool))):
        if dim is None:
            x = paddle.reshape(x, [*[1] * (x.ndim - 1), -1])
        return cast(_total(part(cumprod(x, axes[-1]), axes[-1], -1), axes, keepdim), dtype)
    return cast(_C_ops.prod(x, axes, keepdim, False), dtype)


def _truth(kernel: Any, neutral: bool, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    flags, axes = cast(input, paddle.bool), axes_of(input, dim)
    if not axes or (isinstance(dim, (list, tuple)) and not dim):
        result = _C_ops.assign(flags)
    elif is_empty(flags):
        result = reduce_nothing(flags, axes, keepdim, neutral, paddle.bool)
    else:
        result = kernel(flags, axes, keepdim)
    return cast(result, paddle.uint8) if kind(input.dtype) != BOOL and input.dtype == paddle.uint8 else result


@op(name="any")
def any_true(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    return _truth(_C_ops.any, False, input, dim, keepdim)


@op(name="all")
def all_true(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    return _truth(_C_ops.all, True, input, dim, keepdim)


@with_adjoint(lambda x, result, grad, axes: grad * conjugate(exp(x - result)))
def _log_sum(x: Tensor, axes: list[int]) -> Tensor:
    peak = _C_ops.max(paddle.real(x.detach()) if kind(x.dtype) == COMPLEX else x.detach(), axes, True)
    peak = cast(select(paddle.isinf(peak), 0, peak), x.dtype)
    return _C_ops.log(_total(exp(x - peak), axes, True)) + peak


@op()
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    input, axes = to_floating(input), axes_of(input, dim)
    if is_empty(input):
        return reduce_nothing(input, axes, keepdim, -math.inf, input.dtype)
    if axes and input.ndim <= 4 and not (is_recording(input) or is_large(input)) and is_moderate(input):
        return _C_ops.logsumexp(input, axes, keepdim, False)
    result = _log_sum(_widened(input, input.dtype), axes=axes)
    return cast(result if keepdim or not axes else _C_ops.squeeze(result, axes), input.dtype)
