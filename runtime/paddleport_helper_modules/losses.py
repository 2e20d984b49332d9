"""Losses that Paddle lacks, or computes in another way."""

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .sequences import pad_sequence
from .tensors import log_softmax


def _reduced(losses: Any, reduction: str) -> Any:
    return {"mean": paddle.mean, "sum": paddle.sum, "none": lambda each: each}[reduction](losses)


def _classes_last(scores: Any) -> Any:
    return scores.moveaxis(1, -1) if scores.ndim > 2 else scores


def _picked_losses(losses: Any, target: Any, weight: Any, ignore_index: int, reduction: str, smoothing: float) -> Any:
    is_ignored, losses = target == ignore_index, losses if weight is None else losses * weight
    labels = target.masked_fill(is_ignored, 0)
    picked = losses.take_along_axis(labels.unsqueeze(-1), -1).squeeze(-1)
    picked = (picked * (1 - smoothing) + losses.mean(-1) * smoothing if smoothing else picked).masked_fill(
        is_ignored, 0
    )
    counts = (paddle.ones_like(picked) if weight is None else weight[labels]).masked_fill(is_ignored, 0)
    return picked.sum() / counts.sum() if reduction == "mean" else _reduced(picked, reduction)


def nll_loss(input: Any, target: Any, weight: Any = None, *, ignore_index: int = -100, reduction: str = "mean") -> Any:
    """For an ignored label, Paddle's gradient writes outside its memory."""
    return _picked_losses(-_classes_last(input), target, weight, ignore_index, reduction, 0)


def cross_entropy(
    input: Any,
    target: Any,
    weight: Any = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Any:
    """With the classes in dimension 1. The target holds indices or probabilities."""
    losses = -log_softmax(_classes_last(input), -1)
    if not target.is_floating_point():
        return _picked_losses(losses, target, weight, ignore_index, reduction, label_smoothing)
    shares = _classes_last(target) * (1 - label_smoothing) + label_smoothing / losses.shape[-1]
    return _reduced((losses * (shares if weight is None else shares * weight)).sum(-1), reduction)


def binary_cross_entropy(input: Any, target: Any, weight: Any = None, *, reduction: str = "mean") -> Any:
    """Paddle's gives the target no gradient."""
    losses = F.binary_cross_entropy(input, target.detach(), reduction="none")
    if not target.stop_gradient:
        losses = losses - (target - target.detach()) * paddle.logit(input.detach(), 1e-12)
    return _reduced(losses if weight is None else losses * weight, reduction)


def binary_cross_entropy_with_logits(
    input: Any, target: Any, weight: Any = None, *, reduction: str = "mean", pos_weight: Any = None
) -> Any:
    """Paddle's gives the target no gradient."""
    scale = 1 if pos_weight is None else 1 + (pos_weight - 1) * target
    losses = (1 - target) * input - scale * F.log_sigmoid(input)
    return _reduced(losses if weight is None else losses * weight, reduction)


def kl_div(input: Any, target: Any, *, reduction: str = "mean", log_target: bool = False) -> Any:
    if log_target:
        losses = target.exp() * (target - input)
    else:
        losses = target * (paddle.where(target > 0, target, paddle.ones_like(target)).log() - input)
    return losses.sum() / (input.shape or [1])[0] if reduction == "batchmean" else _reduced(losses, reduction)


def ctc_loss(
    log_probs: Any,
    targets: Any,
    input_lengths: Any,
    target_lengths: Any,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Any:
    """The targets may also follow each other in one vector. Paddle gives 0 for a target that cannot fit."""
    frames, counts = (paddle.to_tensor([int(each) for each in lengths]) for lengths in (input_lengths, target_lengths))
    labels = pad_sequence(targets.split(counts.tolist()), True) if targets.ndim == 1 else targets
    losses = F.ctc_loss(log_probs, labels.astype("int32"), frames, counts, blank, "none")
    if not zero_infinity:
        repeats = (labels[:, 1:] == labels[:, :-1]) & (paddle.arange(1, labels.shape[1]) < counts.unsqueeze(1))
        losses = losses.masked_fill(counts + repeats.sum(1) > frames, float("inf"))
    return _reduced(losses / counts.clip(1).astype(losses.dtype) if reduction == "mean" else losses, reduction)


def smooth_l1_loss(input: Any, target: Any, *, reduction: str = "mean", beta: float = 1.0) -> Any:
    """Paddle's is the Huber loss, which is `beta` times as large."""
    gap = (input - target).abs()
    return _reduced(paddle.where(gap < beta, gap.square() / (2 * beta), gap - beta / 2) if beta else gap, reduction)


class Loss(nn.Layer):
    """The base of a project's own losses."""

    def __init__(self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean") -> None:
        super().__init__()
        older = "none" if reduce is False else "sum" if size_average is False else "mean"
        self.reduction = reduction if size_average is None and reduce is None else older


class _Loss(nn.Layer):
    """Calls `function` with its settings. Those that are tensors are buffers, as in torch."""

    def __init__(self, weight: Any = None, **settings: Any) -> None:
        super().__init__()
        self._settings = ["weight", *settings]
        for name, value in {"weight": weight, **settings}.items():
            (self.register_buffer if name.endswith("weight") else self.__setattr__)(name, value)

    def forward(self, input: Any, target: Any) -> Any:
        return type(self).function(input, target, **{name: getattr(self, name) for name in self._settings})


class CrossEntropyLoss(_Loss):
    function = cross_entropy


class NLLLoss(_Loss):
    function = nll_loss


class BCELoss(_Loss):
    function = binary_cross_entropy


class BCEWithLogitsLoss(_Loss):
    function = binary_cross_entropy_with_logits


class CTCLoss(nn.Layer):
    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False) -> None:
        super().__init__()
        self.blank, self.reduction, self.zero_infinity = blank, reduction, zero_infinity

    def forward(self, log_probs: Any, targets: Any, input_lengths: Any, target_lengths: Any) -> Any:
        return ctc_loss(
            log_probs, targets, input_lengths, target_lengths, self.blank, self.reduction, self.zero_infinity
        )


class KLDivLoss(nn.Layer):
    def __init__(self, *, reduction: str = "mean", log_target: bool = False) -> None:
        super().__init__()
        self.reduction, self.log_target = reduction, log_target

    def forward(self, input: Any, target: Any) -> Any:
        return kl_div(input, target, reduction=self.reduction, log_target=self.log_target)


class SmoothL1Loss(nn.SmoothL1Loss):
    def __init__(self, *, reduction: str = "mean", beta: float = 1.0) -> None:
        super().__init__(reduction)
        self.beta = beta

    def forward(self, input: Any, target: Any) -> Any:
        return smooth_l1_loss(input, target, reduction=self.reduction, beta=self.beta)
