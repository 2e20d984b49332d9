"""Dimensions and sizes, in all the ways torch accepts them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import paddle

from .dtypes import Tensor, cast
from .flat_gradients import with_flat_gradient

Dims: TypeAlias = int | Sequence[int] | None


def as_int(value: Any) -> Any:
    """A Python int from an integer of any type. A size that to_static is tracing stays symbolic."""
    if type(value) is int or isinstance(value, paddle.pir.Value):
        return value
    if isinstance(value, paddle.Tensor):
        value = value.item()
    return range(value).stop


def is_open(*sizes: Any) -> bool:
    """Whether one is not known until a traced program runs."""
    return not paddle.in_dynamic_mode() and any(isinstance(size, paddle.pir.Value) for size in sizes)


def surely(condition: Any) -> bool:
    """The condition as a bool, or False if it depends on a size that is unknown while tracing."""
    return condition is True or (condition is not False and not is_open(condition) and bool(condition))


def at_least_one(size: Any) -> Any:
    """The same traced size, computed so that the exported program fails at run time unless it is positive."""
    return size // min(max(size, 0), 1) if is_open(size) else size


def broadcast_sizes(*shapes: Sequence[Any]) -> list[Any]:
    """Raises ValueError, as NumPy does."""
    if paddle.in_dynamic_mode():
        if shapes and type(shapes[0]) is paddle.Size and shapes.count(shapes[0]) == len(shapes):
            return list(shapes[0])
        return list(np.broadcast_shapes(*map(tuple, shapes)))
    sizes = []
    for column in itertools.zip_longest(*map(reversed, shapes), fillvalue=1):
        (fixed,) = np.broadcast_shapes((1,), *((size,) for size in column if not is_open(size)))
        unknown = [size for size in column if is_open(size)]
        sizes.append(max(unknown) if unknown and fixed == 1 else fixed)
    return sizes[::-1]


def broadcast_shape(*shapes: Sequence[Any]) -> list[Any]:
    """Raises as torch does."""
    try:
        return broadcast_sizes(*shapes)
    except ValueError:
        sizes = " and ".join(str(list(shape)) for shape in shapes)
        raise RuntimeError(
            f"cannot broadcast {sizes}: each dimension must match the size of the other, or be 1"
        ) from None


def as_ints(*values: Any) -> list[int]:
    """A list from `f(2, 3)`, `f((2, 3))` or `f(2)`."""
    if len(values) == 1 and isinstance(values[0], (list, tuple, range)):
        values = tuple(values[0])
    return [as_int(value) for value in values]


def wrap_dim(dim: Any, ndim: int) -> int:
    """A non-negative dimension. A 0-d tensor accepts 0 and -1."""
    if type(dim) is int and -ndim <= dim < ndim:
        return dim % ndim
    dim, count = as_int(dim), ndim or 1
    if not -count <= dim < count:
        raise IndexError(f"Dimension out of range: {dim} is not between {-count} and {count - 1}")
    return dim % count


def wrap_dims(dims: Dims, ndim: int) -> list[int]:
    wrapped = [wrap_dim(dim, ndim) for dim in as_ints(dims)]
    if len(set(wrapped)) != len(wrapped):
        raise RuntimeError(f"{dims} names one dimension twice")
    return wrapped


def reduction_dims(dims: Dims, ndim: int) -> list[int]:
    """The dimensions to reduce: all for None or an empty list, none for a 0-d tensor."""
    wrapped = [] if dims is None else wrap_dims(dims, ndim)
    return wrapped if wrapped and ndim else list(range(ndim))


def is_empty(tensor: Tensor) -> bool:
    return 0 in tensor.shape


def empty_result(shape: Sequence[int], dtype: Any, *inputs: Tensor) -> Tensor:
    """Zeros for a call with 0-size data, still linked to its inputs so that they get zero gradients."""
    result = paddle.zeros(list(shape), dtype)
    for tensor in inputs:
        if not tensor.stop_gradient:
            nothing = cast(tensor if is_empty(tensor) else paddle.reshape(tensor, [-1])[:0], paddle.float64)
            if is_empty(result):  # under create_graph, a sum that broadcasts to it has a gradient of the wrong shape
                result = cast(paddle.multiply(cast(result, paddle.float64), paddle.sum(nothing)), dtype)
            else:
                result = result + paddle.sum(nothing).astype(dtype)
    return with_flat_gradient(result) if sum(not each.stop_gradient for each in inputs) > 1 else result
