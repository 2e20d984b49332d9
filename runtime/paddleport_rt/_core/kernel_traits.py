"""What an accelerator's kernels do, found by trying them: each kind of device has its own, and may borrow the CPU's."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .dtypes import DType, Tensor, cast
from .places import ONLY_CPU, call_on, current_place, tensor_card


def kernel_trait(check: Callable[..., Any]) -> Callable[..., bool]:
    """From `check(*case)`, a function `(tensor, *case)`. It runs the check once, on the card, and is False off one."""
    known: dict[Hashable, bool] = {}

    def holds(tensor: Tensor, *case: Hashable) -> bool:
        if ONLY_CPU or not isinstance(tensor, Tensor) or tensor_card(tensor) is None:
            return False
        if case not in known:
            with paddle.no_grad():
                known[case] = bool(call_on(tensor.place, check, case, {}))
        return known[case]

    return holds


def _far_apart(dtype: DType) -> Tensor:
    """Paddle's CPU kernels take the second for -64 in a softmax, and give no exponential of zero for the third."""
    return cast(paddle.to_tensor(np.array([0, -80, -math.inf], np.float32), place=current_place()), dtype)


@kernel_trait
def exp_reaches_zero(dtype: DType) -> bool:
    return bool(_C_ops.exp(paddle.tile(_far_apart(dtype), [16])).numpy()[2::3].max() == 0)


@kernel_trait
def max_reaches_infinity() -> bool:
    return bool(_C_ops.max(_far_apart(paddle.float32)[2:].tile([2, 8]), [1], False).numpy()[0] == -math.inf)


@kernel_trait
def layer_norm_bears_a_large_mean(features: int) -> bool:
    """It does not where the variance is taken as the mean square less the squared mean."""
    row = np.arange(features) % 2 + np.float32(3000.1)
    found = _C_ops.layer_norm(paddle.to_tensor(np.float32(row[None]), place=current_place()), None, None, 1e-5, 1)
    return bool(np.allclose(found.numpy(), (row - row.mean()) / math.sqrt(row.var() + 1e-5), 0, 0.01))


@kernel_trait
def softmax_is_unclipped() -> bool:
    scores = _far_apart(paddle.float32)
    weights, logarithms = _C_ops.softmax(scores, 0).numpy(), _C_ops.log_softmax(scores, 0).numpy()
    return bool(weights[1] < 1e-34 and weights[2] == 0 and np.allclose(logarithms, scores.numpy()))
