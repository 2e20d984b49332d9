"""Replacing a block of a tensor out of place, by cutting and joining, which Paddle can differentiate twice."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from paddle import _C_ops

from .._cpu.settings import note_replaced
from .aliases import Link
from .basic_views import subscripted
from .dtypes import Tensor


def _block(shape: Sequence[int], index: Any) -> list[range] | None:
    """What a subscript selects in each dimension, if that is one solid block."""
    items = [item for item in (index if type(index) is tuple else (index,)) if item is not None]
    at = next((n for n, item in enumerate(items) if item is ...), len(items))
    before, after = items[:at], items[at + 1 :]
    block = []
    for size, item in zip(shape, [*before, *[slice(None)] * (len(shape) - len(before) - len(after)), *after]):
        if type(item) is int:
            block.append(range(size)[item:][:1])
        elif type(item) is slice and item.step in (None, 1):
            block.append(range(size)[item])
        else:
            return None
    return block


def _replaced(base: Tensor, block: list[range], value: Tensor) -> Tensor:
    dim = next((dim for dim, size in enumerate(base.shape) if len(block[dim]) < size), None)
    if dim is None:
        return _C_ops.reshape(value, base.shape)
    sizes = block[dim].start, len(block[dim]), base.shape[dim] - block[dim].stop
    pieces, middle = _C_ops.split(base, [size for size in sizes if size], dim), bool(sizes[0])
    pieces[middle] = _replaced(pieces[middle], block, value)
    return _C_ops.concat(pieces, dim)


def spliced(links: list[Link], value: Tensor) -> Tensor | None:
    """The root's new value, where each link takes a block of its parent and the view is not the whole root."""
    if any(link.make is not subscripted for link in links) or math.prod(value.shape) == math.prod(
        links[0].parent.shape
    ):
        return None
    if any("_gradient_hooks" in vars(link.parent) for link in links[1:]):  # torch reads from the base, past those hooks
        return None
    for link in reversed(links):
        if (block := _block(link.parent.shape, *link.args)) is None:
            return None
        value = _replaced(link.parent, block, value)
    note_replaced(math.prod(value.shape) * value.itemsize)
    return value
