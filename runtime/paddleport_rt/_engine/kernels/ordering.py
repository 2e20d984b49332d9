"""Sorting and searching."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..dtypes import HALF, INT16, REALS, UINT8, Array
from ..missing import stop
from ..table import check, kernel, public, wrapped
from . import ties

Arrangement = Callable[[list[int], list[int]], None]


def _ordered(
    x: Array, axis: int, descending: bool, taken: slice, arrange: Arrangement | None, always: bool = False
) -> tuple[Array, Array]:
    """Values and positions; NaN is largest. `arrange` orders the rows that have equal elements, or `always` all."""
    axis = wrapped(axis, x.ndim)
    if not x.ndim:
        return x, np.zeros((), np.int64)
    rows = np.moveaxis(x, axis, -1)
    ranks = np.unique(rows, return_inverse=True)[1].reshape(rows.shape) * (-1 if descending else 1)
    order = np.argsort(ranks, kind="stable")
    if arrange:
        tied = (np.diff(np.take_along_axis(ranks, order, -1)) == 0).any(-1)
        for row in map(tuple, np.argwhere(tied | always)):
            arrange(positions := list(range(rows.shape[-1])), ranks[row].tolist())
            order[row] = positions
    order = np.moveaxis(order[..., taken], -1, axis)
    return np.take_along_axis(x, order, axis), order


def _selecting(x: Array, axis: int, k: int, sort: bool) -> Arrangement:
    check(1 <= k <= (x.shape[wrapped(axis, x.ndim)] if x.ndim else 1), "k is out of range")

    def arrange(order: list[int], rank: list[int]) -> None:
        if k * 64 < len(order):
            ties.partial_sort(order, rank, k)
        else:
            ties.nth_element(order, rank, k - 1)
            ties.sort(order, rank, k - 1 if sort else 0)

    return arrange


@kernel(REALS | UINT8 | INT16 | HALF)
def argsort(x: Array, axis: int, descending: bool, stable: bool) -> tuple[Array, Array]:
    arrange = None if stable else lambda order, rank: ties.sort(order, rank, len(order))
    return _ordered(x, axis, descending, slice(None), arrange)


@public("topk", dim="axis")
@kernel(REALS | HALF)
def topk(x: Array, k: int, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Array, Array]:
    if not x.size or (not x.ndim and k > 1):
        stop("topk of too few elements")
    return _ordered(x, axis, largest, slice(k), _selecting(x, axis, k, sorted), always=not sorted)


@public("kthvalue")
@kernel(REALS)
def kthvalue(x: Array, k: int, axis: int = -1, keepdim: bool = False) -> tuple[Array, ...]:
    found = _ordered(x, axis, False, slice(k - 1, k), _selecting(x, axis, k, sort=False))
    return found if keepdim or not x.ndim else tuple(each.squeeze(axis) for each in found)


@public("searchsorted", method=False)
@kernel(REALS)
def searchsorted(sorted_sequence: Array, values: Array, out_int32: bool = False, right: bool = False) -> Array:
    batch = sorted_sequence.shape[:-1]
    check(sorted_sequence.ndim and (not batch or batch == values.shape[:-1]), "the leading dimensions must agree")
    if np.isnan(sorted_sequence).any():
        stop("search among NaN")
    result = np.empty(values.shape, np.int32 if out_int32 else np.int64)
    for row in np.ndindex(batch):
        result[row] = np.searchsorted(sorted_sequence[row], values[row], "right" if right else "left")
    return result
