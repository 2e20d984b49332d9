"""Losses that ask for a margin between scores or distances."""

from __future__ import annotations

from collections.abc import Callable

import paddle

from ... import _functions as ops
from ..._core.autocast import autocasts_to_float32
from ..._core.dims import empty_result, is_empty
from ..._core.dtypes import Tensor, cast
from ..._core.promotion import promote, to_floating
from ..._core.registry import operation
from ..._ops.reductions.sums import mean, total
from ._reduction import chosen_reduction, reduced
from ._shared import fill_where, flatten
from .distance import pairwise_distance


def _hinge(values: Tensor) -> Tensor:
    return ops.clamp_min(values, 0)


@operation
@autocasts_to_float32
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    if not input1.ndim == input2.ndim == target.ndim:
        raise RuntimeError("margin_ranking_loss needs two inputs and a target with equal ndim")
    input1, input2, target = promote(input1, input2, target, floating=True)
    return reduced(_hinge(target * (input2 - input1) + margin), size_average, reduce, reduction)


@operation
@autocasts_to_float32
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    input, target = to_floating(input), to_floating(target)
    losses = fill_where(target == 1, 0, _hinge(margin - input)) + fill_where(target == -1, 0, input)
    return reduced(losses, size_average, reduce, reduction)


@operation
@autocasts_to_float32
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    if target.ndim > 1 or not input1.ndim == input2.ndim == target.ndim + 1:
        raise RuntimeError("cosine_embedding_loss expects a 1D target with 2D inputs, or a 0D target with 1D inputs")
    input1, input2 = promote(input1, input2, floating=True)
    squares = (total(input1 * input1, -1) + 1e-12) * (total(input2 * input2, -1) + 1e-12)
    cosine, target = total(input1 * input2, -1) / paddle.sqrt(squares), to_floating(target)
    losses = fill_where(target != 1, 0, 1 - cosine) + fill_where(target != -1, 0, _hinge(cosine - margin))
    return reduced(losses, size_average, reduce, reduction)


@operation
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    if not anchor.ndim == positive.ndim == negative.ndim:
        raise RuntimeError("anchor, positive and negative need equal ndim")
    distance = pairwise_distance if distance_function is None else distance_function
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = ops.minimum(far, distance(positive, negative))
    return reduced(_hinge(ops.sub(ops.add(near, margin), far)), None, None, reduction)


@operation
@autocasts_to_float32
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return triplet_margin_with_distance_loss(
        anchor,
        positive,
        negative,
        distance_function=lambda first, second: pairwise_distance(first, second, p, eps),
        margin=margin,
        swap=swap,
        reduction=chosen_reduction(size_average, reduce, reduction),
    )


def _score_rows(input: Tensor, target: Tensor) -> tuple[int, int]:
    if input.ndim > 2 or input.shape[-1:] == [0]:
        raise RuntimeError(f"the input has shape {input.shape}, and must be (C,) or (N, C) with C above zero")
    if target.dtype != paddle.int64:
        raise RuntimeError(f"expected scalar type Long but found {target.dtype}")
    rows, classes = [1, 1, *input.shape][-2:]
    return rows, classes


def _check_classes(target: Tensor, lowest: int, classes: int) -> None:
    if paddle.in_dynamic_mode() and ((target < lowest) | (target >= classes)).any():
        raise RuntimeError("target out of range")


@operation
@autocasts_to_float32
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    if p not in (1, 2) or (weight is not None and weight.ndim != 1):
        raise ValueError("only p == 1 and p == 2, and a one-dimensional weight, are supported")
    reduction, size_average, reduce = chosen_reduction(size_average, reduce, reduction), None, None
    rows, classes = _score_rows(input, target)
    if (target.shape or [1]) != [rows] or (weight is not None and weight.shape != [classes]):
        raise RuntimeError(f"inconsistent target or weight size for input of size {list(input.shape)}")
    if is_empty(input):
        return reduced(empty_result([0], input.dtype, input), size_average, reduce, reduction)
    _check_classes(target, 0, classes)
    scores, labels = paddle.reshape(input, [rows, classes]), paddle.reshape(target, [rows, 1])
    excess = margin - paddle.take_along_axis(scores, labels, 1, False) + scores
    excess = fill_where((excess <= 0) | (labels == paddle.arange(classes)), 0, excess)
    losses = mean(excess * excess if p == 2 else excess, 1)
    if weight is not None:
        losses = losses * paddle.gather(weight.detach(), flatten(labels))
    return reduced(paddle.reshape(losses, target.shape), size_average, reduce, reduction)


@operation
@autocasts_to_float32
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    reduction, size_average, reduce = chosen_reduction(size_average, reduce, reduction), None, None
    rows, classes = _score_rows(input, target)
    if (target.shape or [1]) != (input.shape or [1]):
        raise RuntimeError(f"inconsistent target size: {list(target.shape)} for input of size: {list(input.shape)}")
    if is_empty(input):
        return reduced(empty_result([0], input.dtype, input), size_average, reduce, reduction)
    _check_classes(target, -1, classes)
    scores, labels = paddle.reshape(input, [rows, classes]), paddle.reshape(target, [rows, classes, 1])
    ended = paddle.cumsum(cast(labels < 0, paddle.int64), 1) > 0  # the labels stop at the first -1
    is_label = paddle.any((labels == paddle.arange(classes)) & ~ended, 1, keepdim=True)
    chosen = paddle.take_along_axis(paddle.unsqueeze(scores, 2), fill_where(ended, 0, labels), 1, False)
    excess = 1 - chosen + paddle.unsqueeze(scores, 1)
    losses = total(fill_where((excess <= 0) | ended | is_label, 0, excess), [1, 2]) / classes
    return reduced(paddle.reshape(losses, input.shape[:-1]), size_average, reduce, reduction)
