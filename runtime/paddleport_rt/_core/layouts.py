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
from . import constants
from .dtypes import Tensor

Strides = tuple[int, ...]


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


def dense_strides(shape: Sequence[int], order: Iterable[int]) -> Strides:
    """`order` lists the dimensions, starting with the one that varies fastest."""
    strides, step = [1] * len(shape), 1
    for dim in order:
        strides[dim], step = step, step * shape[dim]
    return tuple(strides)


def order_of(memory_format: Any, ndim: int) -> Sequence[int] | None:
    """None for a format that is not for this many dimensions."""
    if memory_format not in (constants.channels_last, constants.channels_last_3d):
        return range(ndim)[::-1]
    return (1, *range(ndim - 1, 1, -1), 0) if ndim == (4 if memory_format is constants.channels_last else 5) else None


def is_contiguous(tensor: Tensor, memory_format: Any = None) -> bool:
    if memory_format is None and not is_translated(tensor) and native_is_contiguous(tensor):
        return True
    if (order := order_of(memory_format, len(shape := tensor.shape))) is None:
        return False
    triples = zip(shape, strides_in_torch(tensor), dense_strides(shape, order))
    return 0 in shape or all(size == 1 or step == dense for size, step, dense in triples)


def view_strides(tensor: Tensor, shape: Sequence[int]) -> Strides | None:
    """Those of torch's view of the tensor with this shape, or None where torch has to copy."""
    return _view_strides(tuple(tensor.shape), strides_in_torch(tensor), tuple(shape))


@functools.lru_cache(maxsize=512)
def _view_strides(old: Strides, steps: Strides, new: Strides) -> Strides | None:
    runs: list[list[int]] = []  # the count and stride of evenly spaced elements, innermost last
    for size, step in zip(old, steps):
        if runs and runs[-1][1] == size * step:
            runs[-1] = [runs[-1][0] * size, step]
        elif size != 1:
            runs.append([size, step])
    strides, left, step = [], 1, 1
    for size in reversed(new):
        if left == 1 and size != 1:
            left, step = runs.pop()
        if left % size:
            return None
        strides.append(step)
        left, step = left // size, step * size
    return tuple(reversed(strides))


@functools.lru_cache(maxsize=512)
def _layout_of(shape: Strides, strides: Strides, itemsize: int, start: int = 0) -> Layout | None:
    """For row-major memory that has these strides in torch."""
    own = dense_strides(shape, range(len(shape))[::-1])
    steps = tuple((here * itemsize, there * itemsize) for size, here, there in zip(shape, own, strides) if size > 1)
    differs = 0 not in shape and any(here != there for here, there in steps)
    return Layout(steps, math.prod(shape) * itemsize, start) if differs else None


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
    strides = _view_strides(old, steps, new) if math.prod(old) == math.prod(new) else _broadcast(old, steps, new)
    return None if strides is None else _layout_of(new, strides, itemsize, start)


def _broadcast(old: Strides, steps: Strides, new: Strides) -> Strides | None:
    if (added := len(new) - len(old)) < 0 or any(size not in (1, wanted) for size, wanted in zip(old, new[added:])):
        return None
    return (0,) * added + tuple(0 if size == 1 else step for size, step in zip(old, steps))


@functools.lru_cache(maxsize=512)
def _of_pointwise(shape: Strides, itemsize: int, *operands: tuple[Strides, Strides]) -> Layout | None:
    """Of two dimensions, the first operand that moves along both says which varies faster."""
    broadcast = [strides for each in operands if (strides := _broadcast(*each, shape)) is not None]

    def is_slower(one: int, other: int) -> bool | None:
        for steps in broadcast:
            if steps[one] and steps[other] and (steps[one] != steps[other] or shape[one] > shape[other]):
                return steps[one] >= steps[other]
        return None

    order = list(range(len(shape)))[::-1]
    for at in range(1, len(order)):
        for before in range(at - 1, -1, -1):
            if (answer := is_slower(order[before], order[at])) is False:
                break
            if answer:
                order[before], order[at], at = order[at], order[before], before
    return _layout_of(shape, dense_strides(shape, order), itemsize)


def _is_new(result: Any, operands: Iterable[Any]) -> bool:
    """Whether it is row-major memory that the operation has made."""
    if type(result) is not Tensor or not result._is_initialized() or not result.is_dense():
        return False
    is_shared = any(isinstance(each, Tensor) and result._is_shared_buffer_with(each) for each in operands)
    return not is_shared and native_is_contiguous(result) and not result.offset


def pointwise(result: Any, *operands: Any, memory_format: Any = None) -> Any:
    """Give a result the layout that torch gives it, from that of its operands or from the format that was asked for."""
    if type(result) is not Tensor:
        for each in result if isinstance(result, tuple) else ():
            pointwise(each, *operands)
    elif _is_new(result, operands):
        shape = tuple(result.shape)
        if memory_format is None or memory_format is constants.preserve_format:
            given = [(tuple(each.shape), strides_in_torch(each)) for each in operands if isinstance(each, Tensor)]
            result._torch_layout = _of_pointwise(shape, result.itemsize, *given)
        elif (order := order_of(memory_format, len(shape))) is None:
            raise RuntimeError(f"{memory_format} is not a format for a tensor with {len(shape)} dimensions")
        else:
            result._torch_layout = _layout_of(shape, dense_strides(shape, order), result.itemsize)
    return result


def format_of(tensor: Any) -> Any:
    if isinstance(tensor, Tensor) and tensor._torch_layout and not is_contiguous(tensor):
        for memory_format in (constants.channels_last, constants.channels_last_3d):
            if is_contiguous(tensor, memory_format):
                return memory_format
    return constants.contiguous_format


def channels_last(result: Any, *operands: Any, memory_format: Any = None) -> Any:
    """An operation on images keeps that format, if its input or its weight has it."""
    found = [each for each in operands if format_of(each) is constants.channels_last]
    is_image = type(result) is Tensor and result.ndim == 4
    return pointwise(result, *operands, memory_format=constants.channels_last) if found and is_image else result


def following(rule: Any, result: Any, operands: tuple[Any, ...]) -> Any:
    """Apply an operation's rule. One that has none must not pass on the layout of one of its own steps."""
    if rule is not None:
        for each in operands:
            if isinstance(each, Tensor) and getattr(each, "_torch_layout", None):
                return rule(result, *operands)
    elif type(result) is Tensor and result._torch_layout and result._torch_layout.steps:
        is_own = not hasattr(result, "_link") and _is_new(result, operands)
        result._torch_layout = None if is_own else result._torch_layout
    return result


# Operations by their module or their name. tests/cases/exact/strides_of_results.py compares them with torch.
_POINTWISE_MODULES = (".elementwise.", ".activation", ".dropouts", ".elementwise_losses", "_ops.conversions")
_POINTWISE = frozenset({"clone", "fill", "flip", "fliplr", "flipud", "sort", "argsort", "max", "min", "normalize"})
_ROW_MAJOR = frozenset(
    {"masked_fill", "mvlgamma", "logsigmoid", "rrelu", "gumbel_softmax", "softmin", "item", "tolist"}
)
_ON_IMAGES = frozenset(
    {"conv2d", "conv_transpose2d", "batch_norm", "group_norm", "avg_pool2d", "max_pool2d", "adaptive_avg_pool2d"}
    | {"interpolate", "pixel_shuffle", "pixel_unshuffle", "channel_shuffle", "roll"}
)


def rule_for(definition: Any) -> Any:
    """`pointwise`, `channels_last`, or None for an operation whose result is row-major."""
    name, module = definition.__name__, definition.__module__
    if name in _ON_IMAGES:
        return channels_last
    is_pointwise = name in _POINTWISE or any(part in module for part in _POINTWISE_MODULES)
    if name == "contiguous":
        return functools.partial(pointwise, memory_format=constants.contiguous_format)
    return pointwise if is_pointwise and name not in _ROW_MAJOR else None
