"""Counting values into bins."""

from __future__ import annotations

import builtins
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle

from ..._core.dims import as_int, is_empty
from ..._core.dtypes import FLOATING, INTEGER, Tensor, cast, is_tensor, kind
from ..._core.factories import as_number, filled
from ..._core.registry import op
from ..._core.scattering import add_along, along, choose, flat, reshaped
from ..creation.sequences import linspace
from .searching import insertion_points
from .sorting import comparable


class Histogram(NamedTuple):
    hist: Tensor
    bin_edges: Any


def _totals(bins: Tensor, inside: Tensor, weights: Tensor, count: int) -> Tensor:
    """The weight in each bin, leaving out what is not inside."""
    zeros = filled([count], 0, weights.dtype)
    return add_along(zeros, 0, choose(inside, bins, 0), choose(inside, weights, 0))


@op()
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    values, minlength = input.numpy(), as_int(minlength)
    if input.ndim != 1 or kind(input.dtype) != INTEGER or values.min(initial=0) < 0:
        raise RuntimeError("bincount needs a vector of integers, none of them negative")
    if minlength < 0:
        raise RuntimeError("minlength should be >= 0")
    if not values.size:
        return filled([minlength], 0, paddle.int64)
    if weights is None:
        return paddle._C_ops.bincount(cast(input, paddle.int64), None, minlength)
    if weights.shape != input.shape:
        raise RuntimeError("bincount needs a vector with one weight for each input element")
    if weights.dtype != paddle.float32:
        weights = cast(weights, paddle.float64)
    zeros = filled([max(int(values.max()) + 1, minlength)], 0, weights.dtype)
    return add_along(zeros, 0, cast(input, paddle.int64), weights.detach())


def _extremes(values: Tensor) -> tuple[float, float]:
    array = comparable(values).numpy()
    return float(array.min()), float(array.max())


def _span(low: float, high: float, margin: float) -> tuple[float, float]:
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise RuntimeError(f"the range [{low}, {high}] of a histogram must be finite and increasing")
    return (low - margin, high + margin) if low == high else (low, high)


def _check_floating(input: Tensor) -> None:
    if kind(input.dtype) != FLOATING:
        raise NotImplementedError(f"histograms are not implemented for {input.dtype}")


@op()
def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    _check_floating(input)
    bins, low, high, values = as_int(bins), as_number(min), as_number(max), comparable(flat(input))
    if bins <= 0:
        raise RuntimeError(f"bins must be > 0, but got {bins}")
    if is_empty(input):
        return filled([bins], 0, input.dtype)
    low, high = _extremes(values) if low == high else (low, high)
    left, right = (filled([], end, values.dtype) for end in _span(low, high, 1))
    places = paddle.clip(cast((values - left) * bins / (right - left), paddle.int64), 0, bins - 1)
    inside = (values >= left) & (values <= right)
    if not paddle.all(inside):
        places = choose(inside, places, bins)
    return cast(paddle._C_ops.bincount(places, None, bins)[:bins], input.dtype)


def _edges(values: Tensor, bins: Any, limits: Sequence[float] | None) -> Tensor:
    if is_tensor(bins):
        if bins.ndim != 1 or bins.shape[0] < 2 or bins.dtype != values.dtype:
            raise RuntimeError("bins must be a 1-d tensor of the input's dtype that has at least two edges")
        return paddle.assign(bins.detach())
    if as_int(bins) <= 0:
        raise RuntimeError(f"bins must be > 0, but got {bins}")
    if limits is None:
        limits = (0, 1) if is_empty(values) else _extremes(values)
    low, high = map(as_number, limits)
    return linspace(*_span(low, high, 0.5), as_int(bins) + 1, dtype=values.dtype)


@op(method=False)
def histogramdd(
    input: Tensor, bins: Any, range: Sequence[float] | None = None, weight: Tensor | None = None, density: bool = False
) -> Histogram:
    _check_floating(input)
    if input.ndim < 2:
        raise RuntimeError("histogramdd needs points of shape (..., N, D)")
    count, rank = math.prod(input.shape[:-1]), input.shape[-1]
    bins = bins if isinstance(bins, (list, tuple)) else [bins] * rank
    if len(bins) != rank or (range is not None and len(range) != 2 * rank):
        raise RuntimeError(f"torch.histogramdd: expected {rank} bins and {2 * rank} range limits")
    if weight is not None and (weight.dtype != input.dtype or math.prod(weight.shape) != count):
        raise RuntimeError("torch.histogramdd: weight must have the input's dtype, and one value for each point")
    points, all_edges = reshaped(input.detach(), [count, rank]), []
    cell, inside = filled([count], 0, paddle.int64), filled([count], True, paddle.bool)
    for dim in builtins.range(rank):
        values = points[:, dim]
        edges = _edges(values, bins[dim], None if range is None else range[2 * dim : 2 * dim + 2])
        size = edges.shape[0] - 1
        cell = cell * size + paddle.clip(insertion_points(edges, values, True) - 1, 0, size - 1)
        inside = inside & (values >= edges[0]) & (values <= edges[-1])
        all_edges.append(edges)
    shape = [edges.shape[0] - 1 for edges in all_edges]
    weights = filled([count], 1, input.dtype) if weight is None else flat(weight.detach())
    totals = paddle.reshape(_totals(cell, inside, weights, math.prod(shape)), shape)
    if density:
        totals = totals / paddle.sum(totals)
        for dim, edges in enumerate(all_edges):
            totals = totals / along(paddle.diff(edges), dim, rank)
    return Histogram(totals, tuple(all_edges))


@op()
def histogram(
    input: Tensor,
    bins: Any = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Histogram:
    totals, (edges,) = histogramdd(reshaped(input, [math.prod(input.shape), 1]), [bins], range, weight, density)
    return Histogram(totals, edges)
