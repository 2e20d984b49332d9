"""Reading, assigning and resetting a tensor's `.grad`."""

from __future__ import annotations

from typing import Any

import paddle

from .dtypes import Tensor
from .writes import store


def reset_grad(tensor: Tensor, set_to_none: bool = True) -> None:
    """Paddle's own clearing would also empty a gradient that the program has kept, so that one is swapped out first."""
    if (gradient := tensor._grad_ivar()) is None:
        return
    if not set_to_none:
        tensor.grad_ = gradient = gradient.detach()
        store(gradient, paddle._C_ops.full(gradient.shape, 0.0, gradient.dtype, gradient.place))
        return
    tensor.grad_ = paddle._C_ops.empty([1], gradient.dtype, gradient.place)
    tensor.clear_gradient(False)


def assign_grad(tensor: Tensor, gradient: Tensor | None) -> None:
    """`tensor.grad = gradient`. Paddle's assignment would copy it over the old gradient, and drop its graph."""
    if gradient is None:
        reset_grad(tensor)
    elif not isinstance(gradient, paddle.Tensor):
        raise TypeError(f"assigned grad expected to be a Tensor or None but got {type(gradient).__name__}")
    elif gradient.shape != tensor.shape or gradient.dtype != tensor.dtype:
        raise RuntimeError("attempting to assign a gradient of another size or dtype than the tensor's")
    else:
        tensor.grad_ = gradient.detach() if gradient.is_leaf else gradient


def untracked_grad(native: Any) -> property:
    """`.grad`, which Paddle marks as requiring a gradient itself, so that `p.grad.zero_()` would be refused."""
    read = native.__get__

    def get(self: Tensor) -> Tensor | None:
        gradient = read(self)
        if gradient is not None and not gradient.stop_gradient and gradient.is_leaf:
            gradient.stop_gradient = True
        return gradient

    return property(get, native.__set__, reset_grad)
