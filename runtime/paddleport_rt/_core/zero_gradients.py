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
from .nodes import node_of
from .passes import current_pass
from .values import is_on_card


def is_all_finite(input: Tensor) -> bool:
    """In one pass. While tracing, values cannot be read and are taken to be finite. A card is not asked."""
    if is_on_card(input):
        return False
    return not paddle.in_dynamic_mode() or math.isfinite(_C_ops.sum(native_detach(input), [], None, False).item())


def zeroed_where_zero(gradient: Tensor, values: Tensor) -> Tensor:
    return _C_ops.where(_C_ops.cast(values, paddle.bool), gradient, paddle.zeros_like(gradient))


def guard_relu(output: Tensor) -> Tensor:
    """For the output of Paddle's own relu. Its gradient is flat too, and one hook is quicker than two."""
    # Released with Paddle's saved tensors. Otherwise the hook would keep it alive with the loss.
    held, address = [native_detach(output)], node_of(output).node_ptr()

    def guard(gradient: Tensor) -> Tensor | None:
        (this := current_pass()).flat_nodes.add(address)
        values = None if not held else held[0] if this.retain_graph else held.pop()
        return None if values is None or is_all_finite(gradient) else zeroed_where_zero(gradient, values)

    output._register_grad_hook(guard)
    return output
