"""Reading and writing at indices and under masks."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..dtypes import ALL, BOOL, COMPLEXES, FLOATS, HALF, INT8, INT16, INTS, NUMBERS, REALS, UINT8, Array, converted
from ..missing import stop
from ..table import check, in_bounds, kernel, public, require, view_kernel, wrapped
from ..tensor import Tensor, fresh

_COMBINATIONS = {"add": np.add, "mul": np.multiply, "multiply": np.multiply, "amax": np.maximum, "amin": np.minimum}


@kernel(ALL - HALF)
def gather(x: Array, index: Array, axis: int) -> Array:
    axis = wrapped(axis, x.ndim)
    check(x.ndim and index.ndim <= 1, "gather takes a 0-d or 1-d index into a tensor with dimensions")
    return np.take(x, in_bounds(index, x.shape[axis], "gather"), axis)


@public("gather")
def _gather(x: Tensor, index: Tensor, axis: Any = 0) -> Tensor:
    return take_along_axis(x, axis, index) if isinstance(index, int) else gather(x, index, axis)


@public()
def index_select(x: Tensor, index: Tensor, axis: int = 0) -> Tensor:
    if not isinstance(index, Tensor) or index.ndim != 1 or not x.ndim:
        stop("such form of paddle.index_select")
    require("index_select", x._values.dtype, NUMBERS | BOOL)
    return fresh(np.take(x._values, in_bounds(index._values, x.shape[wrapped(axis, x.ndim)], "index_select"), axis))


@kernel(FLOATS | COMPLEXES | HALF | INT8, by=1)
def embedding(x: Array, weight: Array, padding_idx: int, sparse: bool) -> Array:
    check(weight.ndim == 2, "the table must have 2 dimensions")
    if padding_idx != -1:
        stop("embedding with padding")
    return weight[in_bounds(x, len(weight), "embedding", negative=False)]


def _places(x: Array, index: Array, axis: int, name: str) -> tuple[Array, ...]:
    axis = wrapped(axis, x.ndim) if x.ndim else 0
    if not x.ndim or index.ndim != x.ndim or any(n > x.shape[dim] for dim, n in enumerate(index.shape) if dim != axis):
        stop(f"{name} with an index that does not fit the tensor")
    require(name, x.dtype, REALS | UINT8 | INT16)
    places: list[Array] = list(np.indices(index.shape, sparse=True))
    places[axis] = in_bounds(index, x.shape[axis], name)
    return tuple(places)


@kernel()
def take_along_axis(x: Array, index: Array, axis: int) -> Array:
    return x[_places(x, index, axis, "take_along_axis")]


@kernel()
def put_along_axis(x: Array, index: Array, values: Array, axis: int, reduce: str, include_self: bool) -> Array:
    if not include_self or values.shape != index.shape or values.dtype != x.dtype or reduce == "mean":
        stop("such form of put_along_axis")
    if reduce in ("amax", "amin") and (np.isnan(x).any() or np.isnan(values).any()):
        stop("scatter of extremes among NaN")
    result, places = x.copy(), _places(x, index, axis, "put_along_axis")
    if reduce == "assign":
        result[places] = np.ascontiguousarray(values)
    else:
        _COMBINATIONS[reduce].at(result, places, values)
    return result


@view_kernel
def put_along_axis_(x: Tensor, *args: Any) -> Tensor:
    x._values[...] = put_along_axis(x, *args)._values
    return x


@public("take_along_axis", method=False)
def _take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool) -> Tensor:
    return stop("take_along_axis that broadcasts") if broadcast else take_along_axis(arr, indices, axis)


@public("put_along_axis", method=False)
def _put_along_axis(
    arr: Tensor, indices: Tensor, values: Any, axis: int, reduce: str = "assign", *, broadcast: bool
) -> Tensor:
    if broadcast or not isinstance(values, Tensor):
        stop("put_along_axis that broadcasts")
    return put_along_axis(arr, indices, values, axis, reduce, True)


@kernel(REALS | HALF)
def index_add(x: Array, index: Array, values: Array, axis: int) -> Array:
    axis = wrapped(axis, x.ndim)
    check(x.ndim and index.ndim == 1 and values.dtype == x.dtype, "index_add takes a 1-d index and one dtype")
    if values.shape != (*x.shape[:axis], len(index), *x.shape[axis + 1 :]):
        stop("index_add with values of another shape")
    result = x.copy()
    np.add.at(result, (*[slice(None)] * axis, in_bounds(index, x.shape[axis], "index_add")), values)  # type: ignore[arg-type]
    return result


@public("index_add", input="x", dim="axis", source="value")
def _index_add(x: Tensor, index: Any, axis: Any, value: Tensor, *, alpha: Any = 1) -> Tensor:
    index, axis = (axis, index) if isinstance(index, int) else (index, axis)
    return index_add(x, index, value if alpha == 1 else value * alpha, axis)


@kernel()
def where(condition: Array, x: Array, y: Array) -> Array:
    if x.dtype != y.dtype or condition.dtype != bool:
        stop("where with unlike dtypes")
    require("where", x.dtype, NUMBERS | BOOL)
    check(condition.shape == x.shape == y.shape, "the condition and both choices must have one shape")
    return np.where(condition, x, y)


@public("where")
def _where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    if not (isinstance(x, Tensor) and isinstance(y, Tensor)):
        stop("paddle.where with a number")
    check(condition._values.dtype == bool, "the condition must be bool")
    return where(*map(fresh, np.broadcast_arrays(condition._values, x._values, y._values)))


@kernel()
def masked_select(x: Array, mask: Array) -> Array:
    check(mask.dtype == bool, "the mask must be bool")
    x, mask = np.broadcast_arrays(x, mask)
    return x[mask]


@public("masked_fill")
@kernel()
def masked_fill(x: Array, mask: Array, value: Any) -> Array:
    if isinstance(value, np.ndarray) and (value.ndim or value.dtype != x.dtype):
        stop("masked_fill with such a tensor as its value")
    return np.where(converted(mask, bool), converted(np.asarray(value), x.dtype), x)


@public("nonzero")
@kernel(NUMBERS | BOOL | INT16)
def nonzero(x: Array) -> Array:
    return np.argwhere(x) if x.ndim else stop("nonzero of a 0-d tensor")


@kernel(REALS)
def bincount(x: Array, weights: Array | None, minlength: int) -> Array:
    if weights is not None or x.dtype.name not in INTS:
        stop("bincount of floats or with weights")
    return np.bincount(x, None, minlength)
