"""Losses whose target picks among classes."""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core.autocast import autocasts_to_float32
from ..._core.dims import empty_result, is_empty
from ..._core.dtypes import Tensor, cast
from ..._core.promotion import check_same_dtype, promote
from ..._core.registry import operation
from ..._core.scattering import check_indices
from ..._core.second_order import fused_kernel
from ..._core.values import is_on_card, is_readable, lies_within
from ..._ops.reductions.sums import mean, total
from ._reduction import chosen_reduction, reduced
from ._shared import check_floating, fill_where, flatten, per_channel, widened
from .activation import log_softmax, softmax
from .linear_maps import linear

_UNCAPPED = 60.0


def _class_axis(input: Tensor, weight: Tensor | None) -> int:
    if not input.ndim:
        raise ValueError("Expected 1 or more dimensions (got 0)")
    axis = min(input.ndim - 1, 1)
    if weight is not None and weight.shape != [input.shape[axis]]:
        raise RuntimeError(
            f"weight has shape {list(weight.shape)}, and needs one value for each of {input.shape[axis]} classes"
        )
    return axis


def _checked_labels(input: Tensor, target: Tensor, axis: int, ignore_index: int) -> tuple[Tensor, int | None]:
    """The labels, and the number that are not ignored, unless they are traced or on a card."""
    shape, given = input.shape, target.shape
    is_of_batch = not axis or given[:1] == shape[:1] or not paddle.in_dynamic_mode()  # torch checks that first
    if is_of_batch and target.dtype is not paddle.int64 and target.dtype not in (paddle.int64, paddle.uint8):
        raise RuntimeError(f"expected scalar type Long but found {target.dtype}")
    if not axis and given == [1]:
        target, given = paddle.reshape(target, []), []
    expected = [*shape[:axis], *shape[axis + 1 :]]
    if given != expected and paddle.in_dynamic_mode():
        if axis and given[:1] != expected[:1]:
            raise ValueError(
                f"Expected input batch_size ({shape[0]}) to match target batch_size ({(given or [0])[0]})."
            )
        raise RuntimeError(f"Expected target size {expected}, got {list(given)}")
    if not paddle.in_dynamic_mode():
        return cast(target, paddle.int64), None
    if is_on_card(target):
        target = cast(target, paddle.int64)
        check_indices(fill_where(target == ignore_index, 0, target), shape[axis], axis, IndexError)
        return target, None
    if not 0 <= ignore_index < shape[axis] and lies_within(target, 0, shape[axis] - 1):
        return target, math.prod(given)
    values = target.numpy()
    counted = values[values != ignore_index]
    outside = counted[(counted < 0) | (counted >= shape[axis])]
    if outside.size:
        raise IndexError(f"Target {outside[0]} is out of bounds.")
    return cast(target, paddle.int64), counted.size


def _fused_cross_entropy(input: Tensor, target: Tensor, ignore_index: int, reduction: str) -> Tensor | None:
    """For rows of scores. None where Paddle's kernel, which caps a loss at about 64, is not to be trusted."""
    target, counted = _checked_labels(input, target, 1, ignore_index)
    labels, settings = _C_ops.unsqueeze(target, [1]), (False, True, True, ignore_index, -1)
    probabilities: list[Tensor] = []

    def kernel(x: Tensor) -> Tensor:
        *probabilities[:], losses = _C_ops.cross_entropy_with_softmax(x, labels, *settings)
        return losses

    def grad_kernel(grad: Tensor, x: Tensor) -> Tensor:
        if not probabilities:  # a second pass through a retained graph
            kernel(x)
        return _C_ops.cross_entropy_with_softmax_grad(labels, probabilities.pop(), grad, *settings)

    def formula(grad: Tensor, x: Tensor) -> Tensor:
        chosen = cast(labels == paddle.arange(x.shape[1]), x.dtype)
        return (softmax(x, 1) - chosen) * fill_where(labels == ignore_index, 0.0, grad)

    losses = fused_kernel(kernel, formula, input, grad_kernel=grad_kernel)
    if not counted or not losses.numpy().max() < _UNCAPPED:
        return None
    if reduction == "none":
        return paddle.squeeze(losses, 1)
    summed = _C_ops.sum(losses, [], None, False)
    return summed / counted if reduction == "mean" else summed


def _picked(logs: Tensor, labels: Tensor, axis: int) -> Tensor:
    return _C_ops.squeeze(_C_ops.take_along_axis(logs, _C_ops.unsqueeze(labels, [axis]), axis), [axis])


def _negative_likelihood(
    logs: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, reduction: str, smoothing: float
) -> Tensor:
    check_floating(logs, "nll_loss")
    if (wide := widened(logs)) is not logs:
        weight = None if weight is None else widened(weight)
        return cast(_negative_likelihood(wide, target, weight, ignore_index, reduction, smoothing), logs.dtype)
    axis = _class_axis(logs, weight)
    target, count = _checked_labels(logs, target, axis, ignore_index)
    if weight is None and not smoothing and count and count == math.prod(target.shape):
        return reduced(-_picked(logs, target, axis), None, None, reduction)
    ignored = target == ignore_index
    labels = fill_where(ignored, 0, target)
    if is_empty(labels):
        return reduced(empty_result(labels.shape, logs.dtype, logs), None, None, reduction)
    losses = -_picked(logs, labels, axis)
    if weight is None:
        counted = cast(paddle.logical_not(ignored), logs.dtype)
    else:
        if weight.dtype != logs.dtype:
            raise RuntimeError(f"expected scalar type {logs.dtype} but found {weight.dtype}")
        counted = fill_where(ignored, 0.0, paddle.reshape(paddle.gather(weight, flatten(labels)), labels.shape))
        losses = losses * counted
    if smoothing:
        spread = mean(logs if weight is None else logs * per_channel(weight, logs.ndim), axis)
        losses = losses * (1 - smoothing) - spread * smoothing
    losses = fill_where(ignored, 0.0, losses)
    if reduction == "mean":
        return _C_ops.sum(losses, [], None, False) / _C_ops.sum(counted, [], None, False)
    return reduced(losses, None, None, reduction)


@operation
@autocasts_to_float32
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = chosen_reduction(size_average, reduce, reduction)
    check_same_dtype("nll_loss", input, weight)
    return _negative_likelihood(input, target, weight, ignore_index, reduction, 0.0)


@operation
@autocasts_to_float32
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    reduction, axis = chosen_reduction(size_average, reduce, reduction), _class_axis(input, weight)
    if label_smoothing > 1:
        raise RuntimeError(f"label_smoothing must be between 0.0 and 1.0. Got: {label_smoothing}")
    plain = weight is None and not label_smoothing and input.ndim == 2 and target.ndim == 1
    if plain and input.dtype is paddle.float32 and is_readable(input) and not is_empty(input):
        loss = _fused_cross_entropy(input, target, ignore_index, reduction)
        if loss is not None:
            return loss
    logs, smoothing = log_softmax(input, axis), max(float(label_smoothing), 0.0)
    if input.shape != target.shape:
        return _negative_likelihood(logs, target, weight, ignore_index, reduction, smoothing)
    if not paddle.is_floating_point(target):
        raise RuntimeError(f"a target of the input's shape holds probabilities, and cannot be {target.dtype}")
    if ignore_index >= 0:
        raise RuntimeError("ignore_index needs a target of class indices, not of probabilities")
    logs, target = promote(logs, target)
    if smoothing:
        target = target * (1 - smoothing) + smoothing / input.shape[axis]
    if weight is not None:
        target = target * per_channel(cast(weight, logs.dtype), logs.ndim)
    return reduced(-total(logs * target, axis), None, None, reduction)


@operation
def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    options: object = None,
) -> Tensor:
    """`options` only choose how torch trades memory for time."""
    if input.ndim not in (1, 2) or linear_weight.ndim < 2 or (linear_weight.ndim > 2 and input.ndim < 2):
        raise RuntimeError(f"a weight of shape {list(linear_weight.shape)} cannot score {list(input.shape)}")
    if linear_bias is not None and linear_bias.shape != linear_weight.shape[:-1]:
        raise RuntimeError(f"linear_bias needs the shape {list(linear_weight.shape[:-1])}")
    bias = None if linear_bias is None else flatten(linear_bias)
    logits = linear(input, flatten(linear_weight, 0, -2), bias)
    if not is_empty(logits):
        logits = paddle.reshape(logits, [*input.shape[:-1], *linear_weight.shape[:-1]])
    ignored = -100 if ignore_index is None else ignore_index
    return cross_entropy(logits, target, weight, None, ignored, None, reduction, label_smoothing)
