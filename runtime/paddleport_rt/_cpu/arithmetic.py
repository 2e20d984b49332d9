"""The four operators on large float32 tensors that broadcast or have strides, and some elementary functions.

Paddle computes an index for each element of those, which takes 2 to 30 times as long as NumPy,
and 100 times backward.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor, cast
from .._core.second_order import fused_kernel, is_recording
from .arrays import LARGE, array_of, empty, in_host_memory, is_large_float
from .copies import dense
from .sums import summed_to

Operator = Callable[[Tensor, Tensor], Tensor]
# From the result's gradient and both operands, that of one operand before it is summed.
Slope = Callable[[Tensor, Any, Any], Tensor]
_LEAST = 4 * LARGE  # elements of the result


def _broadcast(left: list[int], right: list[int]) -> list[int] | None:
    pairs = list(zip([1] * (len(right) - len(left)) + left, [1] * (len(left) - len(right)) + right))
    return [a if b == 1 else b for a, b in pairs] if all(a == b or 1 in (a, b) for a, b in pairs) else None


def _operator(name: str, slopes: tuple[Slope, Slope], reads: Callable[[bool, bool], tuple[bool, bool]]) -> Operator:
    """`reads` says which operands the gradients need, from which of them want one."""
    paddles, numpys = getattr(_C_ops, name), getattr(np, name)

    def by_numpy(left: Tensor, right: Tensor, shape: list[int]) -> Tensor:
        result = empty(shape)
        with np.errstate(all="ignore"):
            numpys(
                *(array_of(each if 1 in each.strides[-1:] else dense(each)) for each in (left, right)), array_of(result)
            )
        return result

    def operator(left: Tensor, right: Tensor) -> Tensor:
        if not (isinstance(left, Tensor) and isinstance(right, Tensor)):  # traced, with sizes that may be open
            return paddles(left, right)
        if left.dtype is paddle.bfloat16 and right.dtype is left.dtype and in_host_memory(left):
            wide = operator(cast(dense(left), paddle.float32), cast(dense(right), paddle.float32))
            return cast(wide, paddle.bfloat16)  # two of the four have no kernel for it
        first, second = left.shape, right.shape
        if first == second:
            return paddles(left, right) if math.prod(first) < LARGE else paddles(dense(left), dense(right))
        if (
            math.prod(first) * math.prod(second) < _LEAST
            or not (left.dtype is right.dtype is paddle.float32 and in_host_memory(left) and in_host_memory(right))
            or (shape := _broadcast(list(first), list(second))) is None
            or math.prod(shape) < _LEAST
        ):
            return paddles(left, right)
        if not is_recording(left, right):
            return by_numpy(left, right, shape)
        wanted = not left.stop_gradient, not right.stop_gradient

        def gradients(grad: Tensor, *operands: Any) -> list[Tensor | None]:
            grad, parts = dense(grad), zip(slopes, (first, second), wanted)
            return [summed_to(slope(grad, *operands), own) if wants else None for slope, own, wants in parts]

        return fused_kernel(
            lambda a, b: by_numpy(a, b, shape), gradients, left, right, grad_kernel=gradients, reads=reads(*wanted)
        )

    return operator


def _passed(grad: Tensor, *_: Any) -> Tensor:
    return _C_ops.assign(grad)  # Paddle may add another gradient to it in place


def _negated(grad: Tensor, *_: Any) -> Tensor:
    return _C_ops.scale(grad, -1.0, -0.0, True)


add: Operator = _operator("add", (_passed, _passed), lambda *_: (False, False))
subtract: Operator = _operator("subtract", (_passed, _negated), lambda *_: (False, False))
multiply: Operator = _operator(
    "multiply",
    (lambda grad, _, right: multiply(grad, right), lambda grad, left, _: multiply(grad, left)),
    lambda left, right: (right, left),
)
divide: Operator = _operator(
    "divide",
    (
        lambda grad, _, right: divide(grad, right),
        lambda grad, left, right: multiply(_negated(grad), divide(divide(left, right), right)),
    ),
    lambda _, right: (right, True),
)


def elementwise(paddles: Callable[..., Tensor], numpys: np.ufunc) -> Callable[..., Tensor]:
    """For a kernel whose gradient is given apart. Paddle calls the C library for each element, and NumPy has SIMD."""

    def kernel(*operands: Tensor) -> Tensor:
        if not (is_large_float(operands[0]) and all(is_large_float(each) for each in operands[1:])):
            return paddles(*operands)
        result = empty(np.broadcast_shapes(*(each.shape for each in operands)))
        with np.errstate(all="ignore"):
            numpys(*map(array_of, operands), array_of(result))
        return result

    return kernel
