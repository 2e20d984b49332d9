"""What an accelerator's kernels do, found by trying them: each kind of device has its own, and may borrow the CPU's."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .dtypes import Tensor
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


def _far_apart() -> Tensor:
    return paddle.to_tensor(np.array([0, -200, -math.inf], np.float32), place=current_place())


@kernel_trait
def exp_reaches_zero() -> bool:
    return _C_ops.exp(_far_apart()).tolist() == [1, 0, 0]


@kernel_trait
def softmax_is_unclipped() -> bool:
    scores = _far_apart()
    return _C_ops.softmax(scores, 0).tolist() == [1, 0, 0] and _C_ops.log_softmax(scores, 0).tolist() == scores.tolist()
