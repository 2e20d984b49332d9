"""The commonest forms of Paddle's methods, sent straight to the kernel that they end in.

On a small tensor Paddle's reading of the arguments takes longer than the kernel, and longer than remembering a view.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import _C_ops

from .._core.dtypes import FLOATING, Tensor, kind
from .._core.registry import Operation
from .._cpu.copies import reshape
from .._cpu.sums import expand


def _swap(tensor: Tensor, dims: tuple[int, ...]) -> Tensor:
    (first, second), order = dims, list(range(len(tensor.shape)))
    order[first], order[second] = order[second], order[first]
    return _C_ops.transpose(tensor, order)


def _permute(tensor: Tensor, dims: tuple[int, ...]) -> Tensor:
    if len(dims) != len(tensor.shape):  # which the kernel accepts
        raise ValueError
    return _C_ops.transpose(tensor, dims)


def _t(tensor: Tensor, _: tuple[int, ...]) -> Tensor:
    if len(tensor.shape) != 2:
        raise ValueError
    return _C_ops.transpose(tensor, (1, 0))


def _flatten(tensor: Tensor, dims: tuple[int, ...]) -> Tensor:
    shape = tensor.shape
    if not dims and len(shape) > 1 and 0 not in shape:
        return reshape(tensor, [-1])
    first, last = (range(len(shape))[dim] for dim in dims + (0, -1)[len(dims) :])
    if first >= last or 0 in shape:  # for one dimension, torch gives the tensor itself
        raise ValueError
    return reshape(tensor, [*shape[:first], -1, *shape[last + 1 :]])


def _expand(tensor: Tensor, sizes: tuple[int, ...]) -> Tensor:
    if min(sizes) < -1:  # which the kernel reads as -1
        raise ValueError
    return expand(tensor, sizes)


def _reshape(tensor: Tensor, sizes: tuple[int, ...]) -> Tensor:
    if 0 in sizes or not sizes:  # Paddle would keep the old size, as it documents for a 0 in a list
        raise ValueError
    return reshape(tensor, sizes)


# For a call whose arguments are all plain integers, given by position. What one refuses, the runtime answers.
VIEW_KERNELS: dict[str, Callable[[Tensor, tuple[int, ...]], Tensor]] = {
    "view": _C_ops.view_shape,
    "reshape": _reshape,
    "expand": _expand,
    "squeeze": _C_ops.squeeze,
    "unsqueeze": _C_ops.unsqueeze,
    "permute": _permute,
    "transpose": _swap,
    "t": _t,
    "flatten": _flatten,
}


def _mean(native: Operation) -> Operation:
    @functools.wraps(native)
    def mean(self: Tensor, *args: Any, dim: Any = None, keepdim: Any = None, **kwargs: Any) -> Tensor:
        if not args and not kwargs:
            return _C_ops.mean(self, dim, bool(keepdim))
        if isinstance(dtype := kwargs.get("dtype"), paddle.dtype) and kind(dtype) < FLOATING:  # it would truncate
            raise ValueError
        named = {name: value for name, value in (("dim", dim), ("keepdim", keepdim)) if value is not None}
        return native(self, *args, **named, **kwargs)

    return mean


def _item(native: Operation) -> Operation:
    @functools.wraps(native)
    def item(self: Tensor, *args: Any) -> Any:
        if args or self.is_dist():
            return native(self, *args)
        value = self._getitem_from_offset().item()
        return native(self) if type(value) is int and self.dtype is paddle.bfloat16 else value  # which gave its bits

    return item


def _by_item(convert: Callable[[Any], Any], native: Operation) -> Operation:
    """Paddle's own goes through `np.prod` and a whole array."""
    item = _item(_paddles_item)

    @functools.wraps(native)
    def method(self: Tensor) -> Any:
        is_real = math.prod(self.shape) == 1 and isinstance(value := item(self), (float, int))
        return convert(value) if is_real else native(self)

    return method


def _index(native: Operation) -> Operation:
    item = _item(_paddles_item)

    @functools.wraps(native)
    def index(self: Tensor) -> int:
        if math.prod(self.shape) != 1 or not isinstance(value := item(self), int):
            raise TypeError
        return int(value)

    return index


_paddles_item = Tensor.item
# From Paddle's method, a quicker one.
METHODS: dict[str, Callable[[Operation], Operation]] = {
    "mean": _mean,
    "item": _item,
    "__float__": functools.partial(_by_item, float),
    "__int__": functools.partial(_by_item, int),
    "__index__": _index,
}
