"""Operations that copy a tensor's elements into another order, or repeat them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations as subsets
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import paddle

from .._core.aliases import viewed
from .._core.dims import Dims, as_int, as_ints, empty_result, is_empty, wrap_dim, wrap_dims
from .._core.dtypes import Tensor, cast, is_tensor
from .._core.factories import as_shape, counting, from_array, shape_of
from .._core.registry import op
from .._core.scattering import along, at_least_1d, expanded, flat, joined, on_any_dtype, reshaped, take_slices
from .._core.second_order import linear_kernel
from .._cpu.arrays import in_host_memory, is_large
from .._cpu.copies import copied
from .joining import stack
from .views.shapes import transpose


@op()
def roll(input: Tensor, shifts: Dims, dims: Dims = None) -> Tensor:
    steps, axes = as_ints(shifts), [] if dims is None else as_ints(dims)
    if len(steps) != max(len(axes), 1):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(steps)}, dims: {len(axes)}")
    if axes and not input.ndim:
        raise IndexError(f"a 0-d tensor has no dimension {axes[0]}")
    if is_empty(input) or not input.ndim:
        return paddle.assign(input)
    wrapped = [wrap_dim(axis, input.ndim) for axis in axes]
    return on_any_dtype(lambda part: linear_kernel(lambda x: paddle._C_ops.roll(x, steps, wrapped), part), input)


@op()
def flip(input: Tensor, *axes: Any, dims: Dims = None) -> Tensor:
    wrapped = wrap_dims(as_ints(*axes) if dims is None else dims, input.ndim)
    if is_empty(input) or not input.ndim or not wrapped:
        return paddle.assign(input)
    return on_any_dtype(lambda part: paddle._C_ops.flip(part, wrapped), input)


@op()
def fliplr(input: Tensor) -> Tensor:
    if input.ndim < 2:
        raise RuntimeError("Input must be >= 2-d.")
    return flip(input, 1)


@op()
def flipud(input: Tensor) -> Tensor:
    if input.ndim < 1:
        raise RuntimeError("Input must be >= 1-d.")
    return flip(input, 0)


@op()
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    axes = as_ints(dims)
    if len(axes) != 2 or input.ndim < 2 or not all(-input.ndim <= axis < input.ndim for axis in axes):
        raise RuntimeError(f"expected two rotation dims of a tensor with at least two, but got {axes} of {input.ndim}")
    first, second = wrap_dims(axes, input.ndim)
    turns = as_int(k) % 4
    if not turns:
        return copied(input)
    flipped = flip(input, [[second], [first, second], [first]][turns - 1])
    return transpose(flipped, first, second) if turns % 2 else flipped


@op(function=False)
def repeat(input: Tensor, *sizes: Any, repeats: Any = None) -> Tensor:
    times = as_shape(sizes, repeats)
    if len(times) < input.ndim:
        raise RuntimeError("repeat needs a count for every dimension of the tensor")
    shape = [1] * (len(times) - input.ndim) + shape_of(input)
    if not times:
        return paddle.assign(input)
    if is_empty(input) or any(type(count) is int and not count for count in times):
        return empty_result([size * count for size, count in zip(shape, times)], input.dtype, input)
    if len(times) <= 6:  # the kernel's limit
        data = input if len(times) == input.ndim else paddle.reshape(input, shape)
        return on_any_dtype(lambda part: paddle._C_ops.tile(part, times), data)
    result = paddle.reshape(input, shape)
    for dim, count in enumerate(times):
        result = joined([result] * count, dim)
    return result


@op()
def tile(input: Tensor, *sizes: Any, dims: Any = None) -> Tensor:
    times = as_shape(sizes, dims)
    return repeat(input, [1] * (input.ndim - len(times)) + times)


@op()
def repeat_interleave(
    input: Any = None, repeats: Any = None, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    if input is None or repeats is None:
        counts = repeats if input is None else input
        return repeat_interleave(counting(shape_of(counts)[0], counts.dtype), counts, output_size=output_size)
    data, dim = (flat(input), 0) if dim is None else (at_least_1d(input), wrap_dim(dim, input.ndim))
    is_plain = data.dtype is paddle.float32 and data.stop_gradient and in_host_memory(data) and not is_large(data)
    if is_plain and type(repeats) is int and repeats > 0 and output_size is None and 0 not in data.shape:
        return paddle._C_ops.repeat_interleave(data, repeats, dim, -1)
    index = _repeated_positions(shape_of(data)[dim], repeats)
    if output_size is not None and index.shape[0] not in (as_int(output_size), -1):
        raise RuntimeError(f"Invalid output_size, expected {index.shape[0]} but got {output_size}")
    return take_slices(data, dim, index)


def _repeated_positions(size: Any, repeats: Any) -> Tensor:
    if is_tensor(repeats) and repeats.ndim > 1:
        raise RuntimeError("repeats must be 0-dim or 1-dim tensor")
    if not is_tensor(repeats) or repeats.shape in ([], [1]):
        (count,) = as_shape((repeats,))
        return counting(size * count) // (count if is_tensor(count) else count or 1)
    if isinstance(repeats, paddle.Tensor):
        if repeats.shape[0] != size or repeats.dtype not in (paddle.int32, paddle.int64):
            raise RuntimeError("repeat_interleave needs one integer count, or one for each position along dim")
        counts = repeats.numpy()
        if (counts < 0).any():
            raise RuntimeError("repeats can not be negative")
        if not counts.any():
            return counting(0)
    return paddle.repeat_interleave(counting(size), cast(repeats, paddle.int64), 0)


@op(method=False)
def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    vectors = list(tensors[0] if len(tensors) == 1 and isinstance(tensors[0], (list, tuple)) else tensors)
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"unknown indexing {indexing!r}; meshgrid has 'ij' and 'xy'")
    if not vectors or any(vector.ndim > 1 or vector.dtype != vectors[0].dtype for vector in vectors):
        raise RuntimeError("meshgrid expects 0D or 1D tensors that all have the same dtype")
    vectors, dims = [at_least_1d(vector) for vector in vectors], list(range(len(vectors)))
    if indexing == "xy":
        dims[:2] = reversed(dims[:2])
    shape = [shape_of(vectors[dim])[0] for dim in dims]

    placed = (each if is_empty(each) else viewed(each, along, dim, len(dims)) for each, dim in zip(vectors, dims))
    return tuple(viewed(each, expanded, shape) for each in placed)


@op(method=False)
def cartesian_prod(*tensors: Tensor) -> Tensor:
    if any(tensor.ndim != 1 for tensor in tensors):
        raise RuntimeError("cartesian_prod expects 1D vectors")
    return tensors[0] if len(tensors) == 1 else stack([flat(grid) for grid in meshgrid(*tensors)], 1)


@op(method=False)
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    if input.ndim != 1 or r < 0:
        raise RuntimeError("combinations expects a 1D vector and a non-negative r")
    if not r:
        return paddle.zeros([0], input.dtype)
    size = input.shape[0]
    count = math.comb(size + r - 1 if with_replacement else size, r)
    chosen = (combinations_with_replacement if with_replacement else subsets)(range(size), r)
    index = np.fromiter(chosen, np.dtype((np.int64, (r,))), count)
    return reshaped(take_slices(input, 0, from_array(index.ravel())), [count, r])
