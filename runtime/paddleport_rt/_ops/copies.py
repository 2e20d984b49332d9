"""Copying a tensor, and writing into one."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from paddle import _C_ops

from .._core import layouts, overlaps, reusable_nodes
from .._core.dtypes import Tensor, is_tensor
from .._core.factories import as_shape, check_fits, filled
from .._core.indexing import fitted, put_items
from .._core.moves import beside
from .._core.new_memory import replace_memory
from .._core.registry import op
from .._core.scattering import flat, reshaped
from .._core.writes import store, write
from .._cpu.copies import copied
from .conversions import tolist
from .creation.data import tensor
from .elementwise.operands import REAL_NUMBERS
from .elementwise.updates import is_direct
from .views.strides import as_strided


@op()
def clone(input: Tensor, *, memory_format: Any = None) -> Tensor:
    return reusable_nodes.track(copied(input), input)


@op(function=False)
def is_contiguous(input: Tensor, memory_format: Any = None) -> bool:
    return not isinstance(input, Tensor) or layouts.is_contiguous(input, memory_format)


@op(function=False)
def contiguous(input: Tensor, *, memory_format: Any = None) -> Tensor:
    if not isinstance(input, Tensor):
        return input.contiguous()
    return input if layouts.is_contiguous(input, memory_format) else reusable_nodes.track(copied(input), input)


@op()
def detach(input: Tensor) -> Tensor:
    return input.detach()


@op(function=False)
def copy_(input: Tensor, other: Any = None, non_blocking: bool = False, *, src: Any = None) -> Tensor:
    """`non_blocking` is ignored: the copy is always ordered before any later use."""
    source = other if src is None else src
    if isinstance(source, Tensor):
        if source.ndim > input.ndim:
            raise RuntimeError(f"a source of shape {source.shape} does not broadcast to {input.shape}")
        source = beside(source, input)
    overlaps.check_copy(input, source)
    return write(input, fitted(source, input.shape, input.dtype), is_unrelated=True)


@op()
def fill_(input: Tensor, value: Any) -> Tensor:
    if is_tensor(value):
        if value.ndim:
            raise RuntimeError(f"fill_ takes a number or a 0-d tensor, not a {value.ndim}-d tensor")
        return copy_(input, value.clone())  # it may be one of the input's own elements
    check_fits(value, input.dtype)
    if type(value) in REAL_NUMBERS and value == value and is_direct(input):  # the kernel refuses NaN
        _C_ops.fill_(input, float(value))
        return input
    return write(input, filled(input.shape, value.item() if hasattr(value, "item") else value, input.dtype))


@op(method=False)
def fill(input: Tensor, value: Any) -> Tensor:
    return fill_(clone(input), value)


@op()
def zero_(input: Tensor) -> Tensor:
    if is_direct(input):
        _C_ops.fill_(input, 0.0)
        return input
    return fill_(input, 0)


@op()
def index_put_(input: Tensor, indices: Any, values: Tensor, accumulate: bool = False) -> Tensor:
    return put_items(input, tuple(slice(None) if each is None else each for each in indices), values, accumulate)


@op()
def index_put(input: Tensor, indices: Any, values: Tensor, accumulate: bool = False) -> Tensor:
    return index_put_(clone(input), indices, values, accumulate)


@op(function=False)
def resize_(input: Tensor, *sizes: Any, size: Any = None, memory_format: Any = None) -> Tensor:
    shape = as_shape(sizes, size)
    if shape == list(input.shape):
        return input
    if not input.stop_gradient:
        raise RuntimeError("cannot resize variables that require grad")
    old, count = flat(input), math.prod(shape)
    if count > old.shape[0]:
        old, kept = filled([count], 0, input.dtype), old
        if kept.shape[0]:
            store(old[: kept.shape[0]], kept)
    return replace_memory(input, reshaped(old[:count], shape))


@op()
def resize_as_(input: Tensor, the_template: Tensor, *, memory_format: Any = None) -> Tensor:
    return resize_(input, size=the_template.shape)


@op(function=False)
def apply_(input: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    if not input.stop_gradient:
        raise RuntimeError("apply_ cannot write to a tensor that requires grad. Write x.detach().apply_(f).")
    values = [callable(each) for each in tolist(flat(input))]
    return write(input, reshaped(tensor(values, dtype=input.dtype, device=input.place), input.shape))


@op(function=False)
def set_(
    input: Tensor, source: Tensor | None = None, storage_offset: int = 0, size: Any = None, stride: Any = None
) -> Tensor:
    if source is not None and size is not None:
        steps = stride or [math.prod(size[dim + 1 :]) for dim in range(len(size))]
        source = as_strided(source, size, steps, source.offset // source.itemsize + storage_offset)
    return replace_memory(input, filled([0], 0, input.dtype) if source is None else source)
