"""Sorting, and the statistics that pick from the sorted order. NaN sorts as the largest value."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from ..._core import meta
from ..._core.dims import as_int, empty_result, is_empty, surely, wrap_dim
from ..._core.dtypes import COMPLEX, FLOATING, INTEGER, Tensor, cast, is_tensor, kind
from ..._core.factories import counting, filled, shape_of
from ..._core.registry import op
from ..._core.results import ValuesIndices
from ..._core.scattering import along, at_least_1d, choose, flat, on_any_dtype, reshaped, take_along, take_slices
from ..._core.second_order import is_recording
from ..._core.surrogates import with_gradient_of
from ..._core.values import is_moderate, to_array
from ..._cpu.arrays import tensor_of
from ..elementwise.operands import same


def comparable(input: Tensor) -> Tensor:
    """The values without their gradient, in a dtype that every ordering kernel has."""
    category, keys = kind(input.dtype), input if input.stop_gradient else input.detach()
    if category == COMPLEX:
        raise RuntimeError("complex numbers have no order")
    if (dtype := input.dtype) is paddle.float32 or dtype is paddle.int64 or dtype is paddle.float64:
        return keys
    return cast(keys, paddle.float32 if category == FLOATING else paddle.int32)


def _ordered(input: Tensor, dim: int, count: Any, kernel: Callable[[Tensor], Any]) -> ValuesIndices:
    """The first `count` elements in the order that the kernel gives."""
    if not input.ndim:
        return ValuesIndices(paddle.assign(input), filled([], 0, paddle.int64))
    if is_empty(input) or (type(count) is int and not count):
        shape = [*input.shape[:dim], count, *input.shape[dim + 1 :]]
        return ValuesIndices(empty_result(shape, input.dtype, input), filled(shape, 0, paddle.int64))
    values, indices = kernel(comparable(input))
    # The kernels have no second derivative; a gather has.
    return ValuesIndices(cast(values, input.dtype) if input.stop_gradient else take_along(input, dim, indices), indices)


@op()
@meta.checked_first
def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False) -> ValuesIndices:
    dim = wrap_dim(dim, input.ndim)
    count = input.shape[dim] if input.ndim else 1
    # Both order ties alike, except that torch sorts a long row of integers by radix, which is stable.
    by_radix = input.ndim == 1 and surely(count >= 2**15) and kind(input.dtype) == INTEGER and not descending
    stable = bool(stable or by_radix)
    return _ordered(input, dim, count, lambda keys: paddle._C_ops.argsort(keys, dim, bool(descending), stable))


@op()
def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Tensor:
    return sort(input.detach(), dim, descending, stable=stable).indices


@op()
def msort(input: Tensor) -> Tensor:
    return sort(input, 0).values


@op()
@meta.checked_first
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> ValuesIndices:
    k, dim = as_int(k), wrap_dim(dim, input.ndim)
    size = input.shape[dim] if input.ndim else 1
    if type(k) is int and (k < 0 or surely(k > size)):
        raise RuntimeError("selected index k out of range")
    return _ordered(input, dim, k, lambda keys: paddle.topk(keys, k, dim, bool(largest), bool(sorted)))


def _pick(input: Tensor, dim: int, keepdim: bool, find: Callable[[Tensor, int], Tensor]) -> ValuesIndices:
    """One element of each slice; `find` gives its index, keeping the dimension."""
    dim = wrap_dim(dim, input.ndim)
    if not input.ndim:
        return ValuesIndices(paddle.assign(input), filled([], 0, paddle.int64))
    if not input.shape[dim]:
        raise IndexError(f"dimension {dim} is empty, so it has no element to choose")
    if is_empty(input):
        indices = filled([*input.shape[:dim], 1, *input.shape[dim + 1 :]], 0, paddle.int64)
    else:
        indices = find(comparable(input), dim)
    found = (take_along(input, dim, indices), indices)
    return ValuesIndices(*(each if keepdim else paddle.squeeze(each, dim) for each in found))


def _at_rank(keys: Tensor, dim: int, rank: Any) -> Tensor:
    order = sort(keys, dim, stable=True).indices
    return take_along(order, dim, rank) if is_tensor(rank) else take_slices(order, dim, filled([1], rank, paddle.int64))


def _count(mask: Tensor, dim: int) -> Tensor:
    return paddle.sum(cast(mask, paddle.int64), dim, keepdim=True)


@op()
@meta.checked_first
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> ValuesIndices:
    k, size = as_int(k), at_least_1d(input).shape[wrap_dim(dim, input.ndim)]
    if size > 0 and (k < 1 or surely(k > size)):
        raise RuntimeError(f"kthvalue: k is out of range; it counts from 1 to the size of dimension {dim}")
    return _pick(input, dim, keepdim, lambda keys, dim: paddle.kthvalue(keys, k, dim, True)[1])


def _median(input: Tensor, dim: int | None, keepdim: bool, skip_nan: bool) -> Any:
    def find(keys: Tensor, dim: int) -> Tensor:
        if is_moderate(keys):
            return _at_rank(keys, dim, (keys.shape[dim] - 1) // 2)
        size, nans = shape_of(keys)[dim], _count(keys != keys, dim)
        lower = (size - nans - 1) // 2
        # The sort is stable, so the first NaN follows the last number.
        if skip_nan:
            return _at_rank(keys, dim, choose(nans < size, lower, paddle.zeros_like(lower) + size // 2))
        return _at_rank(keys, dim, choose(nans == 0, lower, size - nans))

    if dim is not None:
        return _pick(input, dim, keepdim, find)
    if is_empty(input):
        nothing = math.nan if kind(input.dtype) == FLOATING else -(2**63) * (input.dtype == paddle.int64)
        return empty_result([], input.dtype, input) + filled([], nothing, input.dtype)
    data = flat(input)
    if is_moderate(data):  # a selection takes linear time
        rank = (data.shape[0] - 1) // 2
        value = tensor_of(np.partition(to_array(data), rank)[rank], data.dtype)
    else:
        value = _pick(data.detach() if is_recording(data) else data, 0, False, find).values
    if not is_recording(data):
        return value
    keys, middle = comparable(data), comparable(value)
    ties = same(keys, middle) | (paddle.isnan(keys) & paddle.isnan(middle))
    mean = on_any_dtype(lambda part: paddle.sum(part) / paddle.sum(cast(ties, part.dtype)), choose(ties, data, 0))
    return with_gradient_of(mean, value)


@op()
@meta.checked_first
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _median(input, dim, keepdim, skip_nan=False)


@op()
@meta.checked_first
def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _median(input, dim, keepdim, skip_nan=True)


def _commonest(keys: Tensor, dim: int) -> Tensor:
    last = keys.ndim - 1
    rows = paddle.moveaxis(keys, dim, last)
    values, order = paddle._C_ops.argsort(rows, last, False, False)
    # An element's distance from the start of its run peaks at the end of the longest run.
    places = paddle.expand(along(counting(rows.shape[last]), last, keys.ndim), rows.shape)
    starts = choose(~same(values, paddle.roll(values, 1, last)), places, 0)
    best = paddle.argmax(places - paddle.cummax(starts, last)[0], last, keepdim=True)
    return paddle.moveaxis(take_along(order, last, best), last, dim)


@op()
@meta.checked_first
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> ValuesIndices:
    return _pick(input, dim, keepdim, _commonest)


_ROUNDINGS = {"lower": paddle.floor, "higher": paddle.ceil, "nearest": paddle.round}


def _quantile(input: Tensor, q: Any, dim: int | None, keepdim: bool, interpolation: str, skip_nan: bool) -> Tensor:
    q = q if is_tensor(q) else filled([], float(q), input.dtype)
    if is_empty(input) or input.dtype not in (paddle.float32, paddle.float64):
        raise RuntimeError("quantile() input tensor must be non-empty, and either float or double dtype")
    if q.ndim > 1 or q.dtype != input.dtype:
        raise RuntimeError("quantile: q is a number, or a 0-d or 1-d tensor of the input's dtype")
    if isinstance(q, paddle.Tensor) and not ((q >= 0) & (q <= 1)).numpy().all():
        raise RuntimeError("quantile: each q lies between 0 and 1")
    if interpolation not in ("linear", "midpoint", *_ROUNDINGS):
        raise RuntimeError(f"quantile() interpolation must be linear, midpoint or one of {', '.join(_ROUNDINGS)}")
    reduced = range(input.ndim) if dim is None else [wrap_dim(dim, input.ndim)]
    shape = [1 if axis in reduced else n for axis, n in enumerate(shape_of(input)) if keepdim or axis not in reduced]
    rows = flat(input) if dim is None or not input.ndim else paddle.moveaxis(input, reduced[0], -1)
    rows = sort(paddle.reshape(rows, [-1, shape_of(rows)[-1]])).values
    nans, last = cast(_count(paddle.isnan(rows), 1), q.dtype), shape_of(rows)[1] - 1
    if skip_nan:
        ranks = flat(q) * paddle.clip(last - nans, min=0)
    else:  # NaN sorts last, so a row that has one gives it
        ranks = flat(q) * (paddle.zeros_like(nans) + last)
        ranks = choose(nans == 0, ranks, paddle.zeros_like(ranks) + last)

    def at(rounding: Callable[[Tensor], Tensor]) -> Tensor:
        return take_along(rows, 1, cast(rounding(ranks.detach()), paddle.int64))

    if interpolation in _ROUNDINGS:
        result = at(_ROUNDINGS[interpolation])
    else:
        below, above = at(paddle.floor), at(paddle.ceil)
        share = ranks - paddle.floor(ranks.detach()) if interpolation == "linear" else paddle.full_like(below, 0.5)
        result = choose(share < 0.5, below + share * (above - below), above - (1 - share) * (above - below))
    return reshaped(paddle.transpose(result, [1, 0]), [*q.shape, *shape])


@op()
def quantile(
    input: Tensor, q: Any, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear"
) -> Tensor:
    return _quantile(input, q, dim, keepdim, interpolation, skip_nan=False)


@op()
def nanquantile(
    input: Tensor, q: Any, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear"
) -> Tensor:
    return _quantile(input, q, dim, keepdim, interpolation, skip_nan=True)
