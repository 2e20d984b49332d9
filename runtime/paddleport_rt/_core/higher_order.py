"""Paddle's `square`, `clip` and `softplus` have no third derivative, which a loss on a Laplacian needs.

The forward pass cannot know whether one will be asked for. So slower forms that have every derivative are used once the
program makes a tensor other than a parameter require a gradient.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator

import paddle
from paddle import _C_ops

from .dtypes import FLOATING, Tensor, kind
from .second_order import fused_kernel, is_recording

expected = False
# When either flag is set, `conv2d` takes a form that has every derivative. It is too slow to use for a gradient
# penalty.
likely = False
in_inner_loop = False  # from a step on some of the weights, until the next `backward()`
lopsided_gradients = 0  # how many have been recorded whose own derivative is not symmetric, as torch's is not


def expect() -> None:
    global expected
    expected = True


@contextlib.contextmanager
def likely_if(condition: bool) -> Iterator[None]:
    """Around a function that a transform is about to differentiate twice."""
    global likely
    before, likely = likely, likely or condition
    try:
        yield
    finally:
        likely = before


def current_flags() -> tuple[bool, bool, bool]:
    return expected, likely, in_inner_loop


@contextlib.contextmanager
def with_flags(earlier: tuple[bool, bool, bool]) -> Iterator[None]:
    """Restore earlier flags, so that a checkpoint recomputes its block with the same operations."""
    global expected, likely, in_inner_loop
    before, (expected, likely, in_inner_loop) = current_flags(), earlier
    try:
        yield
    finally:
        expected, likely, in_inner_loop = before


def may_need(x: Tensor) -> bool:
    return expected and is_recording(x) and kind(x.dtype) == FLOATING


def square(x: Tensor) -> Tensor:
    return _C_ops.multiply(x, x) if expected and may_need(x) else _C_ops.square(x)


def clip(x: Tensor, low: float, high: float = math.inf) -> Tensor:
    if not (expected and may_need(x)):
        return _C_ops.clip(x, low, high)
    return fused_kernel(
        lambda x: _C_ops.clip(x, low, high),
        lambda grad, x: paddle.where((x >= low) & (x <= high), grad, paddle.zeros_like(grad)),
        x,
        grad_kernel=lambda grad, x: _C_ops.clip_grad(x, grad, low, high),
    )
