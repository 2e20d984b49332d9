"""Gradients where a function is constant, as `relu` is below 0.

torch gives a gradient of 0 there. Paddle multiplies the incoming gradient by 0, which gives NaN if that is infinite, as
in `sqrt(relu(x))`.
"""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from .aliases import native_detach
from .dtypes import Tensor
from .values import is_on_card


def is_all_finite(input: Tensor) -> bool:
    """In one pass. While tracing, values cannot be read and are taken to be finite. A card is not asked."""
    if is_on_card(input):
        return False
    return not paddle.in_dynamic_mode() or math.isfinite(_C_ops.sum(native_detach(input), [], None, False).item())


def zeroed_where_zero(gradient: Tensor, values: Tensor) -> Tensor:
    return _C_ops.where(_C_ops.cast(values, paddle.bool), gradient, paddle.zeros_like(gradient))


def guard_relu(output: Tensor) -> Tensor:
    """For the output of Paddle's own relu."""
    # Released after one backward pass, like Paddle's saved tensors. Otherwise the hook would keep it alive with the
    # loss.
    held = [native_detach(output)]

    def guard(gradient: Tensor) -> Tensor | None:
        values = held.pop() if held else None
        return None if values is None or is_all_finite(gradient) else zeroed_where_zero(gradient, values)

    output._register_grad_hook(guard)
    return output
