"""Views given by strides. Paddle's gradients for these are wrong where elements overlap, so they gather instead."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from ..._core import layouts
from ..._core.aliases import ancestry, native_detach, viewed
from ..._core.dims import as_int, as_ints, empty_result, surely, wrap_dim, wrap_dims
from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.factories import counting, filled
from ..._core.registry import op
from ..._core.scattering import choose, expanded, flat, put_along, reshaped, take_slices
from ..._core.second_order import is_recording
from ..._core.writes import take_history


@op(function=False)
def storage_offset(input: Tensor) -> int:
    return layouts.offset_in_torch(input) // input.itemsize


def _start(input: Tensor) -> int:
    return input.offset // input.itemsize


def _positions(size: list[int], stride: list[int], offset: int) -> Tensor:
    positions = filled([], offset, paddle.int64)
    for length, step in zip(size, stride):
        positions = paddle.unsqueeze(positions, -1) + counting(length) * step
    return flat(positions)


def _strided(input: Tensor, size: list[int], stride: list[int], offset: int) -> Tensor:
    if 0 in size:
        return empty_result(size, input.dtype, input)
    stored = input._holder_size() // input.itemsize
    if min([*stride, offset]) < 0 or offset + sum((n - 1) * step for n, step in zip(size, stride)) >= stored:
        raise RuntimeError(
            f"sizes {size}, strides {stride} and offset {offset} are out of bounds for {stored} elements"
        )
    result = _C_ops.as_strided(native_detach(input), size or [1], stride or [1], offset * input.itemsize)
    result = result if size else _C_ops.reshape(result, [])
    if is_recording(input):
        own = _positions(input.shape, input.strides, _start(input))
        element_at = put_along(filled([stored], -1, paddle.int64), 0, own, counting(own.shape[0]), "assign")
        elements = take_slices(element_at, 0, _positions(size, stride, offset))
        gathered = choose(elements >= 0, take_slices(flat(input), 0, paddle.clip(elements, min=0)), 0)
        take_history(result, reshaped(gathered, size), native_detach(result))
    return result


@op()
def as_strided(input: Tensor, size: Any, stride: Any, storage_offset: int | None = None) -> Tensor:
    offset = layouts.offset_in_torch(input) // input.itemsize if storage_offset is None else as_int(storage_offset)
    if len(size) != len(stride):
        raise RuntimeError("mismatch in length of strides and shape")
    root = ancestry(input)[0] if layouts.is_translated(input) else input
    if not layouts.is_translated(root):
        return viewed(root, _strided, as_ints(size), as_ints(stride), offset)
    if math.prod(root.shape) * root.itemsize != root._torch_layout.size:
        refuse("torch.as_strided", "Paddle holds this detached part in another order than torch; clone() it first")
    steps = layouts.strides_in_torch(root)
    order = sorted(range(root.ndim), key=steps.__getitem__, reverse=True)
    view = viewed(root, _strided_in_order, order, as_ints(size), as_ints(stride), offset)
    view._torch_layout = layouts.AS_IT_LIES
    return view


def _strided_in_order(root: Tensor, order: list[int], *place: Any) -> Tensor:
    """In a copy of the root that lies as torch's does."""
    return _strided(_C_ops.assign(_C_ops.transpose(root, order)), *place)


def repeating(input: Tensor, shape: list[int]) -> Tensor:
    """`expand` as a true view, with strides of 0."""
    steps = [0 if size == 1 else step for size, step in zip(input.shape, input.strides)]
    view = _strided(native_detach(input), shape, [0] * (len(shape) - len(steps)) + steps, _start(input))
    if is_recording(input):
        take_history(view, expanded(input, shape), native_detach(view))
    return view


def _unfold(input: Tensor, dim: int, size: int, step: int) -> Tensor:
    if not input.ndim:
        return reshaped(input, [1])[:size]
    shape = list(input.shape)
    count = (shape[dim] - size) // step + 1
    if not isinstance(input, Tensor):
        windows = take_slices(input, dim, _positions([count, size], [step, 1], 0))
        return paddle.moveaxis(paddle.reshape(windows, [*[0] * dim, count, size, *shape[dim + 1 :]]), dim + 1, -1)
    strides = list(input.strides)
    shape[dim], strides[dim] = count, strides[dim] * step
    return _strided(input, [*shape, size], [*strides, input.strides[dim]], _start(input))


@op(function=False)
def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    dim, size, step = wrap_dim(dimension, input.ndim), as_int(size), as_int(step)
    if step <= 0 or size < 0 or surely(size > [*input.shape, 1][dim]):
        raise RuntimeError(f"unfold: size {size} and step {step} do not fit dimension {dim} of {input.shape}")
    return viewed(input, _unfold, dim, size, step)


def _diagonal(input: Tensor, offset: int, first: int, second: int) -> Tensor:
    if not isinstance(input, Tensor):
        return paddle.diagonal(input, offset, first, second)
    shape, strides, rows, columns = input.shape, input.strides, max(-offset, 0), max(offset, 0)
    others = [dim for dim in range(input.ndim) if dim not in (first, second)]
    size = [*(shape[dim] for dim in others), max(min(shape[first] - rows, shape[second] - columns), 0)]
    if not math.prod(size):
        return empty_result(size, input.dtype, input)
    start = _start(input) + rows * strides[first] + columns * strides[second]
    return _strided(input, size, [*(strides[dim] for dim in others), strides[first] + strides[second]], start)


@op()
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    return viewed(input, _diagonal, as_int(offset), *wrap_dims([dim1, dim2], input.ndim))
