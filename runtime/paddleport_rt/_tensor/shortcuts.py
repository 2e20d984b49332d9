"""The commonest forms of Paddle's methods, sent straight to the kernel that they end in.

On a small tensor Paddle's reading of the arguments takes longer than the kernel, and longer than remembering a view.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from .._core.registry import Operation
from .._core.values import ONLY_CPU


def _swap(tensor: Tensor, dims: tuple[int, ...]) -> Tensor:
    (first, second), order = dims, list(range(len(tensor.shape)))
    order[first], order[second] = order[second], order[first]
    return _C_ops.transpose(tensor, order)


def _t(tensor: Tensor, _: tuple[int, ...]) -> Tensor:
    return _C_ops.transpose(tensor, {1: [0], 2: [1, 0]}[len(tensor.shape)])


def _flatten(tensor: Tensor, dims: tuple[int, ...]) -> Tensor:
    shape = tensor.shape
    first, last = map(range(len(shape)).__getitem__, dims + (0, -1)[len(dims) :])
    if first > last or 0 in shape:
        raise ValueError
    return _C_ops.reshape(tensor, [*shape[:first], -1, *shape[last + 1 :]])


# For a call whose arguments are all plain integers, given by position. What one refuses, the runtime answers.
VIEW_KERNELS: dict[str, Callable[[Tensor, tuple[int, ...]], Tensor]] = {
    "view": _C_ops.view_shape,
    "reshape": _C_ops.reshape,
    "squeeze": _C_ops.squeeze,
    "unsqueeze": _C_ops.unsqueeze,
    "permute": _C_ops.transpose,
    "transpose": _swap,
    "t": _t,
    "flatten": _flatten,
}


def quick_to(native: Operation) -> Operation:
    """`x.to(dtype)`, and `x.to(device)` where it lies already."""

    @functools.wraps(native)
    def to(self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if len(args) == 1 and not kwargs:
            (target,) = args
            if target is self.dtype or (ONLY_CPU and isinstance(target, str) and target == "cpu"):
                return self
            if ONLY_CPU and type(target) is paddle.dtype and target != self.dtype:
                result = _C_ops.cast(self, target)
                result.stop_gradient = self.stop_gradient
                return result
        return native(self, *args, **kwargs)

    return to
