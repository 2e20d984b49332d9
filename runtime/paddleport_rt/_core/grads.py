"""Resetting a tensor's `.grad`."""

from __future__ import annotations

import paddle

from .dtypes import Tensor


def reset_grad(tensor: Tensor, set_to_none: bool = True) -> None:
    """Paddle's own clearing would also empty a gradient that the program has kept, so that one is swapped out first."""
    if (gradient := tensor._grad_ivar()) is None:
        return
    if not set_to_none:
        tensor.grad_ = gradient.detach()
        tensor.clear_gradient(True)
        return
    tensor.grad_ = paddle._C_ops.empty([1], gradient.dtype, gradient.place)
    tensor.clear_gradient(False)
