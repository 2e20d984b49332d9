"""Quick checks of a tensor's values, so that the slow handling of NaN and underflow runs only when it is needed."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._cpu.arrays import array_of, in_host_memory, is_large
from .dtypes import FLOATING, Tensor, kind
from .places import ONLY_CPU as ONLY_CPU

FEW = 4096  # elements, up to which the number of calls matters more than the number of passes
_COMPARED = {id(dtype) for dtype in (paddle.float32, paddle.float64, paddle.int32, paddle.int64)}

to_array = paddle.Tensor.numpy  # Paddle's own, from before the runtime wraps it


def is_on_card(tensor: Tensor) -> bool:
    return not ONLY_CPU and isinstance(tensor, Tensor) and not tensor.place.is_cpu_place()


def is_readable(tensor: Tensor) -> bool:
    """Whether looking at the values is possible, and waits for no device."""
    return isinstance(tensor, Tensor) and (ONLY_CPU or tensor.place.is_cpu_place())


def lowest(tensor: Tensor, unknown: float) -> float:
    """The smallest element of an eager float32 or float64 tensor, NaN if any is, or `unknown` on another device."""
    if not (ONLY_CPU or is_readable(tensor)):
        return unknown
    if is_large(tensor):
        return float(array_of(tensor).min())
    return values.item(values.argmin()) if (values := to_array(tensor)).size else math.inf


def spread(tensor: Tensor, unknown: float) -> float:
    """How far the largest element lies above the `lowest`, in a tensor that has some."""
    if not (ONLY_CPU or is_readable(tensor)):
        return unknown
    if is_large(tensor):
        return float((values := array_of(tensor)).max()) - float(values.min())
    values = to_array(tensor)
    return values.item(values.argmax()) - values.item(values.argmin())


def lies_within(tensor: Any, low: float, high: float) -> bool:
    """Whether it has elements, all from `low` to `high`. False where that cannot be seen cheaply."""
    if not (in_host_memory(tensor) and id(tensor.dtype) in _COMPARED and (count := math.prod(tensor.shape))):
        return False
    if count > FEW:
        return low <= (values := array_of(tensor)).min().item() and values.max().item() <= high
    return low <= (values := to_array(tensor)).item(values.argmin()) and values.item(values.argmax()) <= high


def is_moderate(tensor: Any) -> bool:
    """`lies_within` the numbers that can be added up in float32. So it has no infinity and no NaN."""
    return lies_within(tensor, -1e30, 1e30)


def may_have_nan(tensor: Tensor) -> bool:
    dtype = tensor.dtype
    if dtype is not paddle.float32 and dtype is not paddle.float64:
        return kind(dtype) >= FLOATING
    return not isinstance(tensor, Tensor) or math.isnan(lowest(tensor, unknown=math.nan))
