"""How losses are reduced."""

from __future__ import annotations

import warnings

import paddle
from paddle import _C_ops

from ..._core.dtypes import FLOATING, Tensor, kind
from ..._ops.reductions.sums import mean

# In the order of the numbers that stand for them in `torch` itself.
REDUCTIONS = ("none", "mean", "sum")


def chosen_reduction(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    if size_average is not None or reduce is not None:
        reduction = "mean" if size_average is None or size_average else "sum"
        if reduce is not None and not reduce:
            reduction = "none"
        message = f"size_average and reduce args are outdated; write reduction='{reduction}'"
        warnings.warn(message, stacklevel=2)
    if reduction == "elementwise_mean":
        return "mean"
    if reduction not in REDUCTIONS:
        raise ValueError(f"{reduction} is not a valid value for reduction")
    return reduction


def reduced(losses: Tensor, size_average: bool | None, reduce: bool | None, reduction: str) -> Tensor:
    reduction = chosen_reduction(size_average, reduce, reduction)
    if reduction == "none":
        return losses
    if reduction == "sum":
        return _C_ops.sum(losses, [], paddle.int64 if kind(losses.dtype) < FLOATING else None, False)
    return mean(losses)
