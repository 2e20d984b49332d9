"""Joining tensors along a dimension."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import paddle

from .._core import reusable_nodes
from .._core.dims import empty_result, wrap_dim
from .._core.dtypes import TENSOR_TYPES, Tensor, cast
from .._core.promotion import promote_types
from .._core.registry import op
from .._core.scattering import joined
from .._core.second_order import is_recording
from .._cpu.copies import dense


def _promoted(name: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(f"{name}(): argument 'tensors' must be tuple of Tensors, not {type(tensors).__name__}")
    if not tensors:
        raise (ValueError if name == "cat" else RuntimeError)(f"{name} expects a non-empty list of Tensors")
    dtype, mixed = getattr(tensors[0], "dtype", None), False
    for tensor in tensors:
        if not isinstance(tensor, TENSOR_TYPES):
            raise TypeError(f"expected Tensor as element of argument 0, but got {type(tensor).__name__}")
        mixed = mixed or tensor.dtype is not dtype
    if not mixed:
        return list(tensors)
    dtype = reduce(promote_types, (tensor.dtype for tensor in tensors))
    return [cast(tensor, dtype) for tensor in tensors]


def _agree(first: Sequence[int], second: Sequence[int]) -> bool:
    """A size of -1 is one that to_static does not know yet."""
    return first == second or (
        len(first) == len(second) and all(a == b or min(a, b) < 0 for a, b in zip(first, second))
    )


def _joined_plainly(kernel: Callable[[Any, int], Tensor], tensors: Any, dim: Any) -> Tensor | None:
    """The usual case: non-empty eager tensors of one dtype.

    Returns None otherwise, and the general path checks the call.
    """
    if type(dim) is not int or type(tensors) not in (list, tuple) or not tensors:
        return None
    dtype = None
    for tensor in tensors:
        if not isinstance(tensor, Tensor) or 0 in tensor.shape:
            return None
        if dtype is None:
            dtype = tensor.dtype
        elif tensor.dtype is not dtype:
            return None
    if dtype is paddle.bfloat16 and is_recording(*tensors):
        return None
    try:
        result = kernel(list(map(dense, tensors)), dim)
    except ValueError:
        return None
    return result if result.stop_gradient else reusable_nodes.track(result, *tensors)


@op(aliases=("concat", "concatenate"), method=False)
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    if (result := _joined_plainly(paddle._C_ops.concat, tensors, dim)) is not None:
        return result
    tensors = _promoted("cat", tensors)
    # A tensor of shape (0,) joins anything.
    shapes = [shape for tensor in tensors if (shape := list(tensor.shape)) != [0]]
    if not shapes:
        return empty_result([0], tensors[0].dtype, *tensors)
    if not all(shapes):
        raise RuntimeError("zero-dimensional tensor cannot be concatenated")
    first = shapes[0]
    dim = wrap_dim(dim, len(first))
    others, any_empty = first[:dim] + first[dim + 1 :], len(shapes) < len(tensors)
    for shape in shapes:
        if shape != first and not (len(shape) == len(first) and _agree(shape[:dim] + shape[dim + 1 :], others)):
            raise RuntimeError(f"Sizes of tensors must match: {first} and {shape} may differ only in dimension {dim}")
        any_empty = any_empty or 0 in shape
    if not any_empty:
        return reusable_nodes.track(joined(tensors, dim), *tensors)
    filled = [tensor for tensor in tensors if 0 not in tensor.shape]
    if not filled:
        size = sum(shape[dim] for shape in shapes)
        return empty_result([*first[:dim], size, *first[dim + 1 :]], tensors[0].dtype, *tensors)
    result = joined(filled, dim)
    linked = [tensor for tensor in tensors if 0 in tensor.shape and not tensor.stop_gradient]
    return result + empty_result([], result.dtype, *linked) if linked else result


@op(method=False)
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    if (result := _joined_plainly(paddle._C_ops.stack, tensors, dim)) is not None:
        return result
    tensors = _promoted("stack", tensors)
    first = tensors[0].shape
    dim = wrap_dim(dim, len(first) + 1)
    for tensor in tensors:
        if not _agree(first, tensor.shape):
            raise RuntimeError(f"stack needs tensors of equal size, and was given {first} and {tensor.shape}")
    if 0 in first:
        return empty_result([*first[:dim], len(tensors), *first[dim:]], tensors[0].dtype, *tensors)
    return reusable_nodes.track(paddle._C_ops.stack(tensors, dim), *tensors)


def _lifted(name: str, tensors: Sequence[Tensor], new_dims: Callable[[int], Sequence[int]]) -> list[Tensor]:
    """Each tensor with the dimensions of size 1 that `new_dims` gives for its rank."""
    return [reduce(paddle.unsqueeze, new_dims(tensor.ndim), tensor) for tensor in _promoted(name, tensors)]


@op(method=False)
def hstack(tensors: Sequence[Tensor]) -> Tensor:
    lifted = _lifted("hstack", tensors, lambda ndim: [0][ndim:])
    return cat(lifted, 0 if lifted[0].ndim == 1 else 1)


@op(aliases=("row_stack",), method=False)
def vstack(tensors: Sequence[Tensor]) -> Tensor:
    return cat(_lifted("vstack", tensors, lambda ndim: [0, 0][ndim:]))


@op(method=False)
def dstack(tensors: Sequence[Tensor]) -> Tensor:
    return cat(_lifted("dstack", tensors, lambda ndim: [0, 0, 2][ndim:]), 2)


@op(method=False)
def column_stack(tensors: Sequence[Tensor]) -> Tensor:
    return cat(_lifted("column_stack", tensors, lambda ndim: [0, 1][ndim:]), 1)


@op(method=False)
def block_diag(*tensors: Tensor) -> Tensor:
    if not tensors:
        return paddle.zeros([1, 0])
    blocks = _lifted("block_diag", tensors, lambda ndim: [0, 0][ndim:])
    if any(block.ndim > 2 for block in blocks):
        raise RuntimeError("a block of block_diag has two dimensions at most")
    rows, left, width = [], 0, sum(block.shape[1] for block in blocks)
    for block in blocks:
        height, own = block.shape
        before, after = (paddle.zeros([height, size], block.dtype) for size in (left, width - left - own))
        rows.append(cat([before, block, after], 1))
        left += own
    return cat(rows)
