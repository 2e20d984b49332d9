"""Kernels whose result shares its operand's memory."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..dtypes import COMPLEXES, FLOATS, dtype, to_numpy
from ..missing import stop
from ..table import METHODS, check, integers, public, require, view_kernel, wrapped
from ..tensor import Tensor, fresh, over, sharing, usual_strides


def restrided(x: Tensor, shape: Sequence[int], strides: Sequence[int], skipped: int = 0) -> Tensor:
    return over(x._memory, x._values.dtype, shape, strides, x.offset + skipped * x.itemsize)


def given_sizes(sizes: tuple[Any, ...], named: Any) -> list[int]:
    """From `f(2, 3)`, `f([2, 3])` or `f(shape=[2, 3])`."""
    return integers(sizes[0] if len(sizes) == 1 else sizes or named)


@public(method=False)
@view_kernel
def as_strided(x: Tensor, shape: Any, stride: Any, offset: int = 0) -> Tensor:
    return over(x._memory, x._values.dtype, integers(shape), integers(stride), offset)


def _resolved(x: Tensor, shape: list[int], zero_keeps: bool) -> list[int]:
    count = x._values.size
    if zero_keeps and count:
        check(0 not in shape[x.ndim :], "a size of 0 keeps a dimension that the tensor must have")
        shape = [size or x.shape[dim] for dim, size in enumerate(shape)]
    check(shape.count(-1) <= 1 and min(shape, default=0) >= -1, "only one size can be -1, and none less")
    known = math.prod(size for size in shape if size != -1)
    if -1 in shape and not known:
        stop("reshape with both 0 and -1")
    shape = [count // known if size == -1 else size for size in shape]
    check(math.prod(shape) == count, f"shape {shape} does not fit a tensor of shape {list(x.shape)}")
    return shape


def _reshaped_view(x: Tensor, shape: list[int]) -> Tensor | None:
    if 0 in shape:
        return restrided(x, shape, usual_strides(shape))
    values = x._values.reshape(shape)
    if not np.may_share_memory(values, x._values):
        return None
    strides, following = [step // x.itemsize for step in values.strides], x.strides[-1] if x.ndim else 1
    for dim in reversed(range(len(shape))):  # NumPy gives a dimension of size 1 any stride
        strides[dim] = following if shape[dim] == 1 else strides[dim]
        following = strides[dim] * shape[dim]
    return restrided(x, shape, strides)


@view_kernel
def reshape(x: Tensor, shape: Any) -> Tensor:
    sizes = _resolved(x, integers(shape), zero_keeps=True)
    view = _reshaped_view(x, sizes) if x.ndim or not sizes else None
    return fresh(x._values.reshape(sizes)) if view is None else view


@public("reshape", input="x")
def _reshape(x: Tensor, *sizes: Any, shape: Any = None) -> Tensor:
    shape = given_sizes(sizes, shape)
    return x if shape == x.shape else reshape(x, shape)


@view_kernel
def view_dtype(x: Tensor, dtype: Any) -> Tensor:
    if not x.is_contiguous() or 0 in x.shape:
        stop("view of a strided or empty tensor as another dtype")
    return sharing(x._values.view(to_numpy(dtype)), x)


@public(size="shape", dtype="shape")
def view(x: Tensor, *sizes: Any, shape: Any = None) -> Tensor:
    if isinstance(wanted := sizes[0] if sizes else shape, (dtype, str)):
        return x if to_numpy(wanted) == x._values.dtype else view_dtype(x, wanted)
    return view_shape(x, given_sizes(sizes, shape))


@view_kernel
def view_shape(x: Tensor, sizes: Any) -> Tensor:
    shape = integers(sizes)
    if 0 in shape or (shape and not x.ndim):
        raise RuntimeError("(PreconditionNotMet) Paddle has no view with a size of 0, or of a 0-d tensor")
    result = _reshaped_view(x, _resolved(x, shape, zero_keeps=False))
    if result is None:
        raise ValueError("(InvalidArgument) The Tensor can not be viewed, please call reshape.")
    return result


@public(input="x", start_dim="start_axis", end_dim="stop_axis")
def flatten(x: Tensor, start_axis: int = 0, stop_axis: int = -1) -> Tensor:
    start, end, shape = wrapped(start_axis, x.ndim), wrapped(stop_axis, x.ndim), x.shape
    check(start <= end, "The stop_axis should be larger than start_axis")
    return reshape(x, [*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]])


@public(input="x", dim="axis", sizes="shape")
def unflatten(x: Tensor, axis: int, shape: Any) -> Tensor:
    axis = wrapped(axis, x.ndim)
    return _reshape(x, [*x.shape[:axis], *shape, *x.shape[axis + 1 :]])


@public(input="x", dim="axis")
@view_kernel
def squeeze(x: Tensor, axis: Any = None) -> Tensor:
    chosen = [wrapped(dim, x.ndim) for dim in integers(() if axis is None else axis)] or range(x.ndim)
    kept = [dim for dim, size in enumerate(x.shape) if size != 1 or dim not in chosen]
    return restrided(x, [x.shape[dim] for dim in kept], [x.strides[dim] for dim in kept])


@public(input="x", dim="axis")
@view_kernel
def unsqueeze(x: Tensor, axis: Any) -> Tensor:
    shape, strides = list(x.shape), x.strides
    for dim in integers(axis):
        dim = wrapped(dim, len(shape) + 1)
        strides.insert(dim, shape[dim] * strides[dim] if dim < len(shape) else 1)
        shape.insert(dim, 1)
    return restrided(x, shape, strides)


@view_kernel
def transpose(x: Tensor, perm: Any) -> Tensor:
    order = [wrapped(dim, x.ndim) for dim in integers(perm)]
    if len(order) < x.ndim:
        stop("transpose that names too few dimensions")
    check(sorted(order) == list(range(x.ndim)), f"{order} is no permutation of {x.ndim} dimensions")
    return restrided(x, [x.shape[dim] for dim in order], [x.strides[dim] for dim in order])


@public("transpose", input="x", axis0="dim0", axis1="dim1", perm="dim0")
def _transpose(x: Tensor, dim0: Any, dim1: int | None = None) -> Tensor:
    if dim1 is None:
        return transpose(x, dim0)
    order = list(range(x.ndim))
    order[dim0], order[dim1] = order[dim1], order[dim0]
    return transpose(x, order)


public("swapaxes")(_transpose)


@public()
def permute(input: Tensor, *order: Any, dims: Any = None) -> Tensor:
    return transpose(input, given_sizes(order, dims))


@public()
def t(input: Tensor) -> Tensor:
    check(input.ndim <= 2, "t() takes a tensor of at most 2 dimensions")
    return transpose(input, [1, 0]) if input.ndim == 2 else input


def _matrices_transposed(x: Tensor) -> Tensor:
    check(x.ndim >= 2, "mT needs a tensor of at least 2 dimensions")
    return _transpose(x, -2, -1)


METHODS["T"] = property(lambda x: x if x.ndim == 1 else transpose(x, list(range(x.ndim))[::-1]))
METHODS["mT"] = property(_matrices_transposed)


@public()
def moveaxis(x: Tensor, source: Any, destination: Any) -> Tensor:
    return sharing(np.moveaxis(x._values, source, destination), x)


@public()
def diagonal(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    return sharing(np.diagonal(x._values, offset, axis1, axis2), x)


@public(method=False)
def slice_(input: Tensor, axes: Any, starts: Any, ends: Any) -> Tensor:
    chosen = {wrapped(dim, input.ndim): slice(*pair) for dim, *pair in zip(axes, integers(starts), integers(ends))}
    return sharing(input._values[tuple(chosen.get(dim, slice(None)) for dim in range(input.ndim))], input)


@public(dim="axis")
def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    check(input.ndim, "a 0-d tensor has no axis")
    values = np.moveaxis(input._values, wrapped(axis, input.ndim), 0)
    return [sharing(values[n, ...], input) for n in range(len(values))]


@public()
def as_real(x: Tensor) -> Tensor:
    require("as_real", x._values.dtype, COMPLEXES)
    return over(x._memory, x._values.real.dtype, [*x.shape, 2], [*(2 * step for step in x.strides), 1], x.offset)


@public()
def as_complex(x: Tensor) -> Tensor:
    require("as_complex", x._values.dtype, FLOATS)
    check(x.shape[-1:] == [2], "the last dimension must have size 2")
    if not x.is_contiguous():
        stop("paddle.as_complex of a strided view")
    pairs = np.promote_types(x._values.dtype, np.complex64)
    return over(x._memory, pairs, x.shape[:-1], usual_strides(x.shape[:-1]), x.offset)


def _part(x: Tensor, name: str) -> Tensor:
    require(name, x._values.dtype, COMPLEXES)
    return sharing(getattr(x._values, name), x)


public("real")(lambda x: _part(x, "real"))
public("imag")(lambda x: _part(x, "imag"))
