"""The strides that a tensor has in torch. They decide whether `contiguous` and `reshape` copy it.

Paddle's results are row-major, and its `expand` makes a dense copy. In torch a pointwise result keeps the order of its
operands' dimensions, and an expanded dimension has a stride of 0. Moving the elements would slow every kernel, so a
tensor only carries a `Layout` that translates its strides. Its views inherit it.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._cpu.arrays import native_is_contiguous
from . import constants, stride_orders
from .dtypes import Tensor
from .stride_orders import Order, Strides, agree, dense_strides, row_major


class Layout(NamedTuple):
    """Of one block of memory, in bytes: each dimension's stride here and in torch, its size, and its start in torch."""

    steps: tuple[tuple[int, int], ...] = ()
    size: int = 0
    start: int = 0

    def translate(self, distance: int) -> int:
        total = 0
        for own, torchs in self.steps:
            count, distance = divmod(distance, own)
            total += count * torchs
        return total + distance


# For a strided view whose own strides are torch's. With no layout at all, a tensor is row-major in both.
AS_IT_LIES = Layout()
Tensor._torch_layout = None


def is_translated(tensor: Any) -> bool:
    return bool((layout := getattr(tensor, "_torch_layout", None)) and layout.steps)


def strides_in_torch(tensor: Tensor) -> Strides:
    strides = tuple(tensor.strides)
    return _translated(tensor._torch_layout, strides, tensor.itemsize) if is_translated(tensor) else strides


@functools.lru_cache(maxsize=512)
def _translated(layout: Layout, strides: Strides, itemsize: int) -> Strides:
    return tuple(layout.translate(step * itemsize) // itemsize for step in strides)


def offset_in_torch(tensor: Tensor) -> int:
    """In bytes."""
    layout = tensor._torch_layout
    return layout.start + layout.translate(tensor.offset) if layout else tensor.offset


def order_of(memory_format: Any, ndim: int) -> Order | None:
    """None for a format that is not for this many dimensions."""
    if memory_format not in (constants.channels_last, constants.channels_last_3d):
        return row_major(ndim)
    return stride_orders.channels_last(ndim) if ndim == (4 if memory_format is constants.channels_last else 5) else None


def is_contiguous(tensor: Tensor, memory_format: Any = None) -> bool:
    if memory_format is None and not is_translated(tensor) and native_is_contiguous(tensor):
        return True
    if (order := order_of(memory_format, len(shape := tensor.shape))) is None:
        return False
    return 0 in shape or agree(shape, strides_in_torch(tensor), dense_strides(shape, order))


def view_strides(tensor: Tensor, shape: Sequence[int]) -> Strides | None:
    """Those of torch's view of the tensor with this shape, or None where torch has to copy."""
    return stride_orders.of_view(tuple(tensor.shape), strides_in_torch(tensor), tuple(shape))


@functools.lru_cache(maxsize=512)
def _layout_of(shape: Strides, strides: Strides, itemsize: int, start: int = 0) -> Layout | None:
    """For row-major memory that has these strides in torch."""
    own = dense_strides(shape, row_major(len(shape)))
    if 0 in shape or agree(shape, own, strides):
        return None
    # A batch of one counts, because its stride tells torch whether an image is channels-last.
    dims = [dim for dim, size in enumerate(shape) if size > 1 or (dim == 0 and strides[0])]
    return Layout(
        tuple((own[dim] * itemsize, strides[dim] * itemsize) for dim in dims), math.prod(shape) * itemsize, start
    )


def of_copied_view(view: Tensor, parent: Tensor) -> Layout | None:
    """For a copy that stands for an `expand` or a reshape."""
    if not native_is_contiguous(view):
        return AS_IT_LIES
    sizes = tuple(parent.shape), strides_in_torch(parent), tuple(view.shape)
    return _of_copied_view(*sizes, view.itemsize, offset_in_torch(parent))


@functools.lru_cache(maxsize=512)
def _of_copied_view(old: Strides, steps: Strides, new: Strides, itemsize: int, start: int) -> Layout | None:
    if 0 in new or 0 in old:
        return None
    strides = (
        stride_orders.of_view(old, steps, new)
        if math.prod(old) == math.prod(new)
        else stride_orders.of_broadcast(old, steps, new)
    )
    return None if strides is None else _layout_of(new, strides, itemsize, start)


def is_new(result: Any, operands: Iterable[Any]) -> bool:
    """Whether it is row-major memory that the operation has made."""
    if type(result) is not Tensor or not result._is_initialized() or not result.is_dense():
        return False
    for each in operands:
        if isinstance(each, Tensor) and result._is_shared_buffer_with(each):
            return False
    return native_is_contiguous(result) and not result.offset


def geometry(tensor: Tensor) -> tuple[Strides, Strides]:
    return tuple(tensor.shape), strides_in_torch(tensor)


@functools.lru_cache(maxsize=512)
def _of_order(shape: Strides, order: Order, itemsize: int) -> Layout | None:
    return _layout_of(shape, dense_strides(shape, order), itemsize)


def in_order(result: Any, order: Order, *operands: Any) -> Any:
    """Say in which order torch holds a result. One that shows the memory of an operand keeps that one's."""
    if is_new(result, operands):
        result._torch_layout = _of_order(tuple(result.shape), order, result.itemsize)
    return result


def tensors_of(result: Any) -> list[Tensor]:
    """None while tracing: a program has no strides."""
    return [each for each in (result if isinstance(result, tuple) else (result,)) if type(each) is Tensor]


def pointwise(result: Any, *operands: Any, memory_format: Any = None) -> Any:
    """Give a result the layout that torch gives it, from that of its operands or from the format that was asked for."""
    if type(result) is not Tensor:
        for each in tensors_of(result):
            pointwise(each, *operands)
    elif is_new(result, operands):
        shape = tuple(result.shape)
        order: Order | None
        if memory_format is None or memory_format is constants.preserve_format:
            given = [geometry(each) for each in operands if isinstance(each, Tensor)]
            if len(given) < len(operands):  # a number counts as a 0-d tensor
                given.append(((), ()))
            order = stride_orders.pointwise_order(shape, *given)
        elif (order := order_of(memory_format, len(shape))) is None:
            raise RuntimeError(f"{memory_format} is not a format for a tensor with {len(shape)} dimensions")
        result._torch_layout = _of_order(shape, order, result.itemsize)
    return result


def picked(result: Any, source: Any, indexed: Sequence[int], first: int) -> Any:
    """For a subscript by index tensors on those dimensions. In the result, theirs begin at `first`."""
    if type(result) is not Tensor or not getattr(source, "_torch_layout", None):
        return result
    shape, rest = tuple(result.shape), [step for dim, step in enumerate(strides_in_torch(source)) if dim not in indexed]
    sizes = shape[first : first + len(shape) - len(rest)]
    of_source = (*rest[:first], *[0] * len(sizes), *rest[first:])
    of_indices = (*[0] * first, *dense_strides(sizes, row_major(len(sizes))), *[0] * (len(rest) - first))
    return in_order(result, stride_orders.pointwise_order(shape, (shape, of_source), (shape, of_indices)), source)


def format_of(tensor: Any) -> Any:
    if isinstance(tensor, Tensor) and tensor._torch_layout and not is_contiguous(tensor):
        for memory_format in (constants.channels_last, constants.channels_last_3d):
            if is_contiguous(tensor, memory_format):
                return memory_format
    return constants.contiguous_format
