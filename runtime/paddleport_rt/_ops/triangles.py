"""Diagonals and triangles of matrices, and copies with one region replaced."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import paddle

from .._core.dims import as_int, as_ints, is_empty, wrap_dim, wrap_dims
from .._core.dtypes import Tensor, cast
from .._core.factories import counting, filled, shape_of
from .._core.layouts import offset_in_torch, strides_in_torch
from .._core.registry import op
from .._core.scattering import (
    add_along,
    assign_along,
    choose,
    count_along,
    expanded,
    flat,
    on_any_dtype,
    reshaped,
    take_slices,
)
from .._core.second_order import is_recording
from .._core.surrogates import with_gradient_of
from .._core.writes import write
from .creation.constants import full
from .joining import cat
from .views import strides


def _triangle(kernel: Callable[[Tensor, int], Tensor], input: Tensor, diagonal: int) -> Tensor:
    if input.ndim < 2:
        raise RuntimeError("input tensor must have at least 2 dimensions")
    if is_empty(input):
        return paddle.assign(input)
    diagonal = max(-(2**30), min(as_int(diagonal), 2**30))
    if is_recording(input):  # the kernel has no second derivative
        return choose(kernel(filled(input.shape[-2:], True, paddle.bool), diagonal), input, 0)
    return kernel(input, diagonal)


@op(inplace=True)
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    return _triangle(paddle._C_ops.tril, input, diagonal)


@op(inplace=True)
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    return _triangle(paddle._C_ops.triu, input, diagonal)


def _positions(shape: Sequence[int], strides: Sequence[int], start: int = 0) -> Tensor:
    """Where each element of a strided view lies in its storage, flattened."""
    places = filled([1], start, paddle.int64)
    for size, stride in zip(shape, strides):
        places = flat(paddle.unsqueeze(places, 1) + counting(size) * stride)
    return places


def _row_major(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]


def _diagonal(shape: Sequence[int], offset: int, dims: Sequence[int]) -> tuple[list[int], Tensor]:
    """The shape of a diagonal view, and the flat positions of its elements."""
    offset, (rows, columns), strides = as_int(offset), wrap_dims(dims, len(shape)), _row_major(shape)
    down, right = max(-offset, 0), max(offset, 0)
    others = [dim for dim in range(len(shape)) if dim not in (rows, columns)]
    sizes = [*(shape[dim] for dim in others), max(0, min(shape[rows] - down, shape[columns] - right))]
    steps = [*(strides[dim] for dim in others), strides[rows] + strides[columns]]
    return sizes, _positions(sizes, steps, down * strides[rows] + right * strides[columns])


@op()
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    offset, dims = as_int(offset), wrap_dims([dim1, dim2], input.ndim + 1)
    if input.stop_gradient and not is_empty(input):  # the kernel has no gradient
        return on_any_dtype(lambda part: paddle._C_ops.diag_embed(part, offset, *dims), input)
    *batch, length = shape_of(input)
    size, padding = length + abs(offset), filled([*batch, abs(offset)], 0, input.dtype)
    row = paddle.unsqueeze(cat([padding, input] if offset > 0 else [input, padding], -1), -2)
    on_diagonal = paddle.unsqueeze(counting(size), 1) + offset == counting(size)
    matrices = choose(on_diagonal, expanded(row, [*batch, size, size]), 0)
    return paddle.moveaxis(matrices, [-2, -1], dims).contiguous()


@op()
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    if input.ndim == 1:
        return diag_embed(input, diagonal)
    if input.ndim != 2:
        raise RuntimeError(f"diag needs a vector or a matrix, not a {input.ndim}-d tensor")
    if -1 in input.shape:
        return paddle.diagonal(input, diagonal)
    if (
        input.stop_gradient
        and input.dtype is paddle.float32
        and -input.shape[0] < diagonal < input.shape[1]
        and 0 not in input.shape
    ):
        return paddle._C_ops.diag(input, as_int(diagonal), 0.0)
    return take_slices(flat(input), 0, _diagonal(input.shape, diagonal, (0, 1))[1])


@op()
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    return diag_embed(flat(input), offset)


def _check_source(src: Tensor, shape: Sequence[int]) -> None:
    if list(src.shape) != list(shape) and -1 not in (*src.shape, *shape):
        raise RuntimeError(f"src has shape {src.shape}, and the part that it replaces has {list(shape)}")


@op()
def diagonal_scatter(input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    shape, places = _diagonal(input.shape, offset, (dim1, dim2))
    _check_source(src, shape)
    return reshaped(assign_along(flat(input), 0, places, flat(cast(src, input.dtype))), input.shape)


@op(function=False)
def fill_diagonal_(input: Tensor, fill_value: float, wrap: bool = False) -> Tensor:
    shape = input.shape
    if input.ndim < 2 or (input.ndim > 2 and len(set(shape)) > 1):
        raise RuntimeError("dimensions must larger than 1, and of equal length if there are more than 2")
    if input.ndim == 2 and not wrap and isinstance(input, Tensor):  # which leaves the rest of an expanded one alone
        write(view := strides.diagonal(input), full(view.shape, fill_value, dtype=input.dtype))
        return input
    step = sum(_row_major(shape))
    places = counting(-(-math.prod(shape) // step) if wrap and input.ndim == 2 else min(shape)) * step
    values = full(places.shape, fill_value, dtype=input.dtype)
    return write(input, reshaped(assign_along(flat(paddle.assign(input)), 0, places, values), shape))


@op()
def slice_scatter(
    input: Tensor, src: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1
) -> Tensor:
    dim = wrap_dim(dim, input.ndim)
    if step <= 0:
        raise RuntimeError("slice step must be positive")
    chosen = range(input.shape[dim])[start:end:step]
    _check_source(src, [*input.shape[:dim], len(chosen), *input.shape[dim + 1 :]])
    places = reshaped(counting(len(chosen)) * step + chosen.start, [len(chosen), *[1] * (input.ndim - dim - 1)])
    return assign_along(input, dim, expanded(places, shape_of(src)), cast(src, input.dtype))


@op()
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    dim, index = wrap_dim(dim, input.ndim), as_int(index)
    size = input.shape[dim]
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of range for dimension {dim} of shape {input.shape}")
    _check_source(src, [*input.shape[:dim], *input.shape[dim + 1 :]])
    return slice_scatter(input, paddle.unsqueeze(src, dim), dim, index % size, index % size + 1)


@op()
def as_strided_scatter(
    input: Tensor, src: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    _check_source(src, as_ints(size))
    if is_empty(input) or is_empty(src):
        return paddle.assign(input)
    start = offset_in_torch(input) // input.element_size()
    own = _positions(input.shape, strides_in_torch(input), start)
    places = _positions(as_ints(size), as_ints(stride), start if storage_offset is None else storage_offset)
    if min(as_ints(stride), default=0) < 0 or not 0 <= int(places[0]) <= int(places[-1]) < _storage_length(input):
        raise RuntimeError(
            "as_strided_scatter: the sizes, strides and storage offset are out of bounds for the storage"
        )
    storage = assign_along(filled([_storage_length(input)], 0, input.dtype), 0, own, flat(input))
    source = flat(cast(src, input.dtype))
    result = assign_along(storage, 0, places, source)
    if is_recording(input):  # torch gives the input the gradient of the overwritten region, not of the rest
        overwritten = choose(count_along(storage.shape, 0, places) > 0, storage, 0)
        result = with_gradient_of(add_along(overwritten, 0, places, source), result.detach())
    return reshaped(take_slices(result, 0, own), input.shape)


def _storage_length(tensor: Tensor) -> int:
    return int(tensor._holder_size() // tensor.element_size())
