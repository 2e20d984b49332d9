"""Losses for detection."""

from __future__ import annotations

from collections.abc import Callable

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor, cast
from ...nn import functional as F
from .boxes import Overlap


def _reduced(loss: Tensor, reduction: str) -> Tensor:
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"Invalid Value for arg 'reduction': '{reduction}'. Supported modes: 'none', 'mean', 'sum'")
    return loss if reduction == "none" else ops.mean(loss) if reduction == "mean" else ops.sum(loss)


def _box_loss(measure: Callable[..., Tensor], boxes1: Tensor, boxes2: Tensor, reduction: str, eps: float) -> Tensor:
    boxes = (each if each.dtype == paddle.float64 else cast(each, paddle.float32) for each in (boxes1, boxes2))
    loss = 1 - measure(Overlap(next(boxes), next(boxes), eps=eps), eps)
    return _reduced(loss, "sum" if reduction == "mean" and 0 in loss.shape else reduction)


def generalized_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _box_loss(Overlap.generalized, boxes1, boxes2, reduction, eps)


def distance_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _box_loss(Overlap.distance, boxes1, boxes2, reduction, eps)


def complete_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _box_loss(Overlap.complete, boxes1, boxes2, reduction, eps)


def sigmoid_focal_loss(
    inputs: Tensor, targets: Tensor, alpha: float = 0.25, gamma: float = 2, reduction: str = "none"
) -> Tensor:
    if not 0 <= alpha <= 1 and alpha != -1:
        raise ValueError(f"alpha is from 0 to 1, or -1 for no weighting, not {alpha}")
    positive = ops.sigmoid(inputs)
    wrong = positive + targets - 2 * positive * targets
    loss = F.binary_cross_entropy_with_logits(inputs, targets, reduction="none") * ops.pow(wrong, gamma)
    return _reduced(loss if alpha < 0 else loss * (1 - alpha + (2 * alpha - 1) * targets), reduction)
