"""Paddle's `square`, `clip` and `softplus` have no third derivative, which a loss on a Laplacian needs.

The forward pass runs before anything asks for one. So their slower forms take over from the first sign that a
program differentiates by its inputs: a tensor other than a parameter is made to require a gradient.
"""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from .dtypes import FLOATING, Tensor, kind
from .second_order import is_recording

expected = False


def expect() -> None:
    global expected
    expected = True


def may_need(x: Tensor) -> bool:
    return expected and is_recording(x) and kind(x.dtype) == FLOATING


def square(x: Tensor) -> Tensor:
    return _C_ops.multiply(x, x) if expected and may_need(x) else _C_ops.square(x)


def clip(x: Tensor, low: float, high: float = math.inf) -> Tensor:
    if not (expected and may_need(x)):
        return _C_ops.clip(x, low, high)
    values = x.detach()
    clipped = _C_ops.clip(values, low, high)
    return paddle.where((values >= low) & (values <= high), x, clipped)
