"""Sorting and searching."""

from __future__ import annotations

import numpy as np

from ..dtypes import HALF, INT16, REALS, UINT8, Array
from ..missing import stop
from ..table import check, kernel, public, wrapped

_STABLE_UP_TO = 16  # elements, which C++ sorts by insertion


def _check_no_ties(values: Array, axis: int, name: str) -> None:
    """Which of two equal elements comes first depends on the C++ library's sort."""
    rows = np.moveaxis(np.atleast_1d(values), axis, -1)
    if ((rows[..., 1:] == rows[..., :-1]) | (np.isnan(rows[..., 1:]) & np.isnan(rows[..., :-1]))).any():
        stop(f"order for equal elements in {name}")


def _sorted(x: Array, axis: int, descending: bool, taken: slice | int) -> tuple[Array, Array]:
    """NaN is largest, and equal elements keep their order."""
    axis = wrapped(axis, x.ndim)
    if not x.ndim:
        return x, np.zeros((), np.int64)
    rows = np.moveaxis(x, axis, -1)
    if descending:
        order = rows.shape[-1] - 1 - np.argsort(rows[..., ::-1], kind="stable")[..., ::-1]
    else:
        order = np.argsort(rows, kind="stable")
    order = np.moveaxis(order[..., taken], -1, axis)
    return np.take_along_axis(x, order, axis), order


@kernel(REALS | UINT8 | INT16 | HALF)
def argsort(x: Array, axis: int, descending: bool, stable: bool) -> tuple[Array, Array]:
    values, order = _sorted(x, axis, descending, slice(None))
    if not stable and x.ndim and x.shape[axis] > _STABLE_UP_TO:
        _check_no_ties(values, axis, "an unstable sort")
    return values, order


@public("topk", dim="axis")
@kernel(REALS | HALF)
def topk(x: Array, k: int, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Array, Array]:
    if not x.size or (not x.ndim and k > 1):
        stop("topk of too few elements")
    check(1 <= k <= (x.shape[wrapped(axis, x.ndim)] if x.ndim else 1), "k is out of range")
    _check_no_ties(_sorted(x, axis, largest, slice(k + 1))[0], axis, "topk")
    return _sorted(x, axis, largest, slice(k))


@public("kthvalue")
@kernel(REALS)
def kthvalue(x: Array, k: int, axis: int = -1, keepdim: bool = False) -> tuple[Array, ...]:
    check(1 <= k <= (x.shape[wrapped(axis, x.ndim)] if x.ndim else 1), "k is out of range")
    _check_no_ties(_sorted(x, axis, False, slice(max(k - 2, 0), k + 1))[0], axis, "kthvalue")
    found = _sorted(x, axis, False, slice(k - 1, k))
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
