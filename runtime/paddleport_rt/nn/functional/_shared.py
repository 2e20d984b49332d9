"""Argument handling that several families share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import paddle
from paddle import _C_ops

from ..._core.autocast import state as autocast_state
from ..._core.dims import as_ints
from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ..._core.second_order import is_recording
from ..._core.values import is_on_card
from ..._core.writes import call_in_place

Sizes: TypeAlias = int | Sequence[int]

HALVES = (paddle.float16, paddle.bfloat16)


def widened(tensor: Tensor) -> Tensor:
    """Statistics of half-precision data are taken in float32."""
    dtype = tensor.dtype
    return cast(tensor, paddle.float32) if dtype is not paddle.float32 and dtype in HALVES else tensor


def widened_by_cpu_autocast(tensor: Tensor) -> Tensor:
    """For the pools and pads that autocast runs in float32 on the CPU, and leaves alone on a GPU."""
    on_cpu = "cpu" in autocast_state.enabled and not is_on_card(tensor)
    return widened(tensor) if on_cpu else tensor


def per_axis(value: Any, count: int, name: str) -> list[int]:
    """One integer for each spatial axis, from a single one or a sequence."""
    if type(value) is int:
        return [value] * count
    if getattr(value, "ndim", 0):
        value = value.tolist()
    values = as_ints(value)
    if len(values) not in (1, count):
        raise RuntimeError(f"expected {name} to be a single integer or a list of {count} values, but got {values}")
    return values * (count // len(values))


def is_unbatched(input: Tensor, axes: int, name: str) -> bool:
    extra = input.ndim - axes
    if extra not in (1, 2):
        raise RuntimeError(
            f"{name} takes {axes + 2} dimensions, or {axes + 1} with no batch; the shape is {list(input.shape)}"
        )
    return extra == 1


def check_floating(input: Tensor, name: str) -> None:
    if kind(input.dtype) != FLOATING:
        raise NotImplementedError(f'"{name}" not implemented for {input.dtype}')


def apply(function: Callable[[Tensor], Tensor], input: Tensor, inplace: bool) -> Tensor:
    return call_in_place(function, input, (), {}) if inplace else function(input)


def named(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """One of a family that differs only in its number of axes, under the name that pickle will look up."""
    function.__name__ = function.__qualname__ = name
    return function


def per_channel(values: Tensor, ndim: int) -> Tensor:
    """A vector, shaped to broadcast over dimension 1."""
    return _C_ops.reshape(values, [-1] + [1] * (ndim - 2))


def fill_where(mask: Tensor, value: float, other: Tensor) -> Tensor:
    return paddle.where(mask, paddle.full([], value, other.dtype), other)


def all_requiring_grad(*tensors: Tensor | None) -> Sequence[Any]:
    """Copies that all require a gradient, for backward kernels that are wrong when only some of their inputs do."""
    if not is_recording(*tensors):
        return tensors
    found = list(tensors)
    for index, tensor in enumerate(tensors):
        if tensor is not None and tensor.stop_gradient:
            found[index] = stand_in = tensor.detach()
            stand_in.stop_gradient = False
    return found


def flatten(input: Tensor, start: int = 0, end: int = -1) -> Tensor:
    """As a reshape, since Paddle's own has no second derivative."""
    shape = input.shape
    if not is_recording(input) or 0 in shape or not shape:
        return paddle.flatten(input, start, end)
    return _C_ops.reshape(input, [*shape[:start], -1, *shape[end % len(shape) + 1 :]])
