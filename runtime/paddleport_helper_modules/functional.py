"""The functions of `torch.nn.functional` that Paddle lacks, or computes in another way."""

from typing import Any

import paddle
import paddle.nn.functional as F

from .sequences import pad_sequence
from .tensors import broadcast_tensors, log_softmax, narrow, norm


def _cropped(input: Any, amounts: list[int]) -> Any:
    for axis, before, after in zip(range(-1, -input.ndim - 1, -1), amounts[::2], amounts[1::2]):
        if before < 0 or after < 0:
            start, cut = -before * (before < 0), -after * (after < 0)
            input = narrow(input, axis, start, input.shape[axis] - start - cut)
    return input


def pad(input: Any, pad: Any, mode: str = "constant", value: float | None = None) -> Any:
    """From the last dimension on. A negative amount crops."""
    amounts = [int(each) for each in pad]
    wide, value = (input.astype("int32"), bool(value)) if input.dtype == paddle.bool else (input, value)
    wide = _cropped(wide, amounts) if mode == "circular" else wide
    padded = paddle.compat.nn.functional.pad(wide, [each * (each > 0) for each in amounts], mode, float(value or 0))
    return (padded if mode == "circular" else _cropped(padded, amounts)).astype(input.dtype)


def interpolate(
    input: Any, size: Any = None, scale_factor: Any = None, mode: str = "nearest", align_corners: bool | None = None
) -> Any:
    """Paddle's kernels take other points for a size of 1, and its nearest needs two dimensions or more."""
    count = input.ndim - 2
    scales = scale_factor if isinstance(scale_factor, (list, tuple)) else [scale_factor] * count
    sizes = size if isinstance(size, (list, tuple)) else [size] * count
    sizes = [int(old * scale if new is None else new) for old, scale, new in zip(input.shape[2:], scales, sizes)]
    if mode == "area":
        return getattr(F, f"adaptive_avg_pool{count}d")(input, sizes[0] if count == 1 else sizes)
    if mode == "bicubic":
        return F.interpolate(input, size, scale_factor, mode, bool(align_corners))
    for axis, (old, new, scale) in enumerate(zip(input.shape[2:], sizes, scales), 2):
        places, step = paddle.arange(new, dtype="float32"), 1 / scale if scale else old / new
        if mode.startswith("nearest"):
            nearest = ((places + 0.5 * (mode == "nearest-exact")) * step).astype("int64").clip(max=old - 1)
            input = input.index_select(nearest, axis)
            continue
        places = places.astype(input.dtype)
        source = places * ((old - 1) / (new - 1 or 1)) if align_corners else ((places + 0.5) * step - 0.5).clip(0)
        low = source.astype("int64").clip(max=old - 1)
        share = (source - low.astype(source.dtype)).reshape([-1] + [1] * (input.ndim - axis - 1))
        input = (
            input.index_select(low, axis) * (1 - share) + input.index_select((low + 1).clip(max=old - 1), axis) * share
        )
    return input


def prelu(input: Any, weight: Any) -> Any:
    """Paddle's crashes where only one of the two needs a gradient."""
    slopes = weight.reshape([-1] + [1] * (input.ndim - 2) if input.ndim else [])
    return paddle.where(input > 0, input, input * slopes)


def one_hot(input: Any, num_classes: int = -1) -> Any:
    return F.one_hot(input, int(input.max()) + 1 if num_classes == -1 else num_classes).astype("int64")


def normalize(input: Any, p: float = 2.0, dim: Any = 1, eps: float = 1e-12) -> Any:
    return input / norm(input, p, dim, keepdim=True).clip(eps)


def cosine_similarity(x1: Any, x2: Any, dim: int = 1, eps: float = 1e-8) -> Any:
    """Each norm is at least `eps`, and has the gradient that it would have without that bound."""
    units = []
    for each in broadcast_tensors(x1, x2):
        length = norm(each, 2, dim, keepdim=True)
        units.append(each / (length + (length.clip(eps) - length).detach()))
    return (units[0] * units[1]).sum(dim)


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
