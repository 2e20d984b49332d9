"""Copies that move, repeat or join elements."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..dtypes import BOOL, COMPLEXES, HALF, INT16, NUMBERS, REALS, Array, converted
from ..missing import stop
from ..table import check, integers, kernel, public, require, wrapped
from ..tensor import Tensor, fresh
from .views import given_sizes, unbind


def _alike(arrays: list[Array]) -> list[Array]:
    check(all(each.dtype == arrays[0].dtype for each in arrays), "the tensors must have one dtype")
    return arrays


@public("concat", method=False, dim="axis")
@kernel()
def concat(x: list[Array], axis: int = 0) -> Array:
    return np.concatenate(_alike(x), wrapped(axis, x[0].ndim))


@public("stack", method=False, dim="axis")
@kernel()
def stack(x: list[Array], axis: int = 0) -> Array:
    if len({each.dtype for each in x}) > 1 and x[0].dtype.kind == "c":
        stop("stack of complex numbers with other dtypes")  # Paddle misreads them
    return np.stack(_alike(x), wrapped(axis, x[0].ndim + 1))


@public("add_n", method=False)
@kernel(NUMBERS | HALF)
def add_n(inputs: list[Array]) -> Array:
    if not isinstance(inputs, list) or len({(each.shape, each.dtype) for each in inputs}) > 1:
        stop("add_n of unlike tensors")
    return sum(inputs[1:], inputs[0])


@public()
def unstack(x: Tensor, axis: int = 0) -> list[Tensor]:
    if pieces := unbind(x, axis):
        require("unstack", x._values.dtype, NUMBERS)
    return [fresh(piece._values) for piece in pieces]


@public(refused="dim split_size_or_sections tensor")
def split(x: Tensor, num_or_sections: Any, axis: int = 0) -> list[Tensor]:
    """An integer gives the number of pieces, not their size."""
    if not x._values.size or not x.ndim or x._values.dtype.name in INT16 | COMPLEXES:
        stop("split of no elements or dimensions, or of int16 or complex numbers")
    cuts = num_or_sections
    if not isinstance(cuts, int):
        if -1 in (sizes := integers(cuts)):
            stop("split with a size of -1")
        check(sum(sizes) == x.shape[wrapped(axis, x.ndim)], "the sizes must add up to the tensor's")
        cuts = np.cumsum(sizes)[:-1]
    return [fresh(piece) for piece in np.split(x._values, cuts, wrapped(axis, x.ndim))]


@public(method=False)
def broadcast_tensors(input: list[Tensor]) -> list[Tensor]:
    arrays = _alike([each._values for each in input])
    require("broadcast_tensors", arrays[0].dtype, NUMBERS | BOOL | HALF)
    return [fresh(each) for each in np.broadcast_arrays(*arrays)]


@kernel(NUMBERS | INT16)
def pad(x: Array, paddings: list[int], value: float) -> Array:
    if not x.ndim or len(paddings) != 2 * x.ndim or min(paddings) < 0:
        stop("such form of pad")
    return np.pad(x, np.reshape(paddings, (-1, 2)), constant_values=converted(np.asarray(value), x.dtype))


@kernel()
def expand(x: Array, shape: Any) -> Array:
    sizes = integers(shape)
    added = len(sizes) - x.ndim
    check(added >= 0, "the shape must have at least the tensor's dimensions")
    return np.broadcast_to(
        x, [x.shape[n - added] if size == -1 and n >= added else size for n, size in enumerate(sizes)]
    )


@public("expand", input="x", size="shape")
def _expand(x: Tensor, *sizes: Any, shape: Any = None) -> Tensor:
    return expand(x, shape) if (shape := given_sizes(sizes, shape)) else x


@public("tile", input="x", dims="repeat_times")
@kernel()
def tile(x: Array, repeat_times: Any) -> Array:
    check(min(integers(repeat_times), default=0) >= 0, "a count cannot be negative")
    return np.tile(x, integers(repeat_times))


@public(function=False)
def repeat(x: Tensor, *sizes: Any, repeats: Any = None) -> Tensor:
    return tile(x, given_sizes(sizes, repeats))


@public()
def repeat_interleave(x: Tensor, repeats: Tensor, axis: int) -> Tensor:
    if not isinstance(repeats, Tensor) or not x.ndim or repeats.shape != [x.shape[axis]]:
        stop("repeat_interleave without a count for each element")
    require("repeat_interleave_with_tensor_index", x._values.dtype, REALS)
    return fresh(np.repeat(x._values, repeats._values, axis))


@public("flip", refused="dims")
@kernel(NUMBERS | BOOL)
def flip(x: Array, axis: Any) -> Array:
    check(x.ndim or not integers(axis), "a 0-d tensor has no axis")
    return np.flip(x, tuple({wrapped(dim, x.ndim) for dim in integers(axis)}))


@public("roll", input="x", dims="axis")
@kernel()
def roll(x: Array, shifts: Any, axis: Any = None) -> Array:
    steps, axes = integers(shifts), [wrapped(dim, x.ndim) for dim in integers(() if axis is None else axis)]
    check(x.ndim or not axes, "a 0-d tensor has no axis")
    require("roll", x.dtype, NUMBERS | BOOL)
    check(len(steps) == (len(axes) or 1), "shifts and axis must have one length")
    return np.roll(x, steps, axes or None)


def _triangle(name: str) -> None:
    def triangle(x: Array, diagonal: int = 0) -> Array:
        check(x.ndim >= 2, f"{name} needs at least 2 dimensions")
        return getattr(np, name)(x, diagonal)

    public(name)(kernel(NUMBERS | BOOL | HALF, name)(triangle))


_triangle("tril")
_triangle("triu")


@kernel(NUMBERS | HALF)
def diag(x: Array, offset: int, padding_value: float) -> Array:
    return stop("diag with padding") if padding_value else np.diag(np.atleast_1d(x), offset)


@kernel(REALS)
def diag_embed(x: Array, offset: int, dim1: int, dim2: int) -> Array:
    check(x.ndim, "diag_embed needs at least 1 dimension")
    places, size = np.arange(x.shape[-1]), x.shape[-1] + abs(offset)
    result = np.zeros((*x.shape[:-1], size, size), x.dtype)
    result[..., places + max(-offset, 0), places + max(offset, 0)] = x
    return np.moveaxis(result, (-2, -1), (dim1, dim2))
