"""The writes that torch refuses, because their result would depend on the order of the elements."""

from __future__ import annotations

import math
from typing import Any

from .aliases import ancestry
from .dtypes import Tensor
from .layouts import is_translated, offset_in_torch, strides_in_torch

# torch lets these write to an expanded tensor.
_UNCHECKED = frozenset({"conj_physical", "index_fill", "index_put", "masked_fill", "tril", "triu"})
_NO_OPS_ON_INTEGERS = frozenset({"ceil", "floor", "round", "trunc"})


def check_distinct(target: Any) -> None:
    """Raise if several of its elements are one place in memory, as after `expand`."""
    if not getattr(target, "_torch_layout", None) or 0 in (shape := target.shape):
        return
    if any(size > 1 and not step for size, step in zip(shape, strides_in_torch(target))):
        raise RuntimeError("several elements of this tensor share a single memory location; write to a clone()")


def share_memory(one: Tensor, other: Tensor) -> bool:
    return one._is_initialized() and other._is_initialized() and one._is_shared_buffer_with(other)


def _span(tensor: Tensor) -> range | None:
    """Its bytes, if it fills them with no gap. torch checks no other tensor."""
    count = 1
    for step, size in sorted((step, size) for size, step in zip(tensor.shape, tensor.strides) if size > 1):
        if step != count:
            return None
        count *= size
    if is_translated(tensor):
        return None
    return range(start := tensor.data_ptr() or 0, start + math.prod(tensor.shape) * tensor.itemsize)


def check_apart(target: Any, source: Any) -> None:
    """Raise if a write would change some elements of its own operand before it has read them."""
    if not (issubclass(type(source), Tensor) and isinstance(target, Tensor) and share_memory(source, target)):
        return
    written, read = _span(target), _span(source)
    meet = written and read and written.start < read.stop and read.start < written.stop
    if meet and (written != read or _steps(target) != _steps(source)):
        raise RuntimeError("the written tensor and its operand share a single memory location; clone() the operand")


def _steps(tensor: Tensor) -> list[int]:
    return [step for size, step in zip(tensor.shape, tensor.strides) if size > 1]


def check_copy(target: Any, source: Any) -> None:
    """A copy onto itself does nothing."""
    if not (getattr(target, "_torch_layout", None) and _is_same_view(target, source)):
        check_distinct(target)
        check_apart(target, source)


def check_assignment(view: Any, value: Any) -> None:
    """A value that has to be broadcast may lie in the view."""
    if (
        isinstance(view, Tensor)
        and issubclass(type(value), Tensor)
        and value.ndim
        and math.prod(value.shape) == math.prod(view.shape)
    ):
        check_copy(view, value)
    else:
        check_distinct(view)


def _is_same_view(target: Tensor, source: Any) -> bool:
    if not issubclass(type(source), Tensor) or source.shape != target.shape:
        return False
    (root, _), (other_root, _) = ancestry(target), ancestry(source)
    places = [(offset_in_torch(each), strides_in_torch(each)) for each in (target, source)]
    return share_memory(root, other_root) and places[0] == places[1]


def check_in_place(name: str, is_pointwise: bool, target: Any, operands: tuple[Any, ...]) -> None:
    if name in _UNCHECKED or (name in _NO_OPS_ON_INTEGERS and not target.is_floating_point()):
        return
    check_distinct(target)
    for each in operands if is_pointwise and name != "ldexp" else ():  # which reads its exponent first
        check_apart(target, each)
