"""Losses that compare each element with its target."""

from __future__ import annotations

import math
import warnings

import paddle
from paddle import _C_ops

from ... import _functions as ops
from ..._core import higher_order
from ..._core.autocast import autocasts_to_float32
from ..._core.dims import is_empty
from ..._core.dtypes import Tensor, cast, is_tensor, kind
from ..._core.factories import filled
from ..._core.promotion import promote, to_floating
from ..._core.registry import operation
from ..._core.scattering import holds
from ..._core.second_order import fused_kernel, is_recording
from ..._core.values import is_moderate, lies_within
from ..._ops.elementwise.complex_numbers import absolute
from ..._ops.reductions.sums import mean
from ._reduction import chosen_reduction, reduced
from ._shared import check_floating, fill_where
from .activation import logsigmoid, rough_logsigmoid


def _difference(input: Tensor, target: Tensor) -> Tensor:
    if input.shape != target.shape:
        message = (
            f"Using a target size {target.shape} with an input of size {input.shape}. "
            "They will be broadcast, which is rarely what a loss should do."
        )
        warnings.warn(message, stacklevel=5)
        input, target = ops.broadcast_tensors(input, target)
    input, target = promote(input, target)
    return input - target


def _weighted(
    losses: Tensor, weight: Tensor | None, size_average: bool | None, reduce: bool | None, reduction: str
) -> Tensor:
    """With weights, "mean" divides by the sum of the weights."""
    if weight is None:
        return reduced(losses, size_average, reduce, reduction)
    if weight.shape != losses.shape:
        raise ValueError("weight needs the input's shape")
    losses, weight = promote(losses, weight)
    reduction = chosen_reduction(size_average, reduce, reduction)
    if reduction == "mean":
        return paddle.sum(losses * weight) / paddle.sum(weight)
    return reduced(losses * weight, None, None, reduction)


@operation
@autocasts_to_float32
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    difference = _difference(input, target)
    check_floating(difference, "mse_loss")
    return _weighted(higher_order.square(difference), weight, size_average, reduce, reduction)


@operation
@autocasts_to_float32
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    losses = absolute(_difference(input, target))
    if size_average is None and reduce is None and reduction == "mean":
        check_floating(losses, "mean")
    return _weighted(losses, weight, size_average, reduce, reduction)


def _huber(input: Tensor, target: Tensor, delta: float) -> Tensor:
    difference = _difference(input, target)
    check_floating(difference, "huber_loss")
    if is_moderate(difference) and not is_recording(difference):
        return _C_ops.huber_loss(filled(difference.shape, 0, difference.dtype), difference, float(delta))
    size = absolute(difference)
    far = size >= delta
    near = fill_where(far, 0.0, difference)  # an infinite one would make the gradient NaN
    return paddle.where(far, (size - 0.5 * delta) * delta, near * near * 0.5)


@operation
@autocasts_to_float32
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    if beta < 0:
        raise RuntimeError("the beta of smooth_l1_loss cannot be negative")
    if beta == 0:
        return l1_loss(input, target, size_average, reduce, reduction)
    losses = _huber(input, target, beta)
    return reduced(losses if beta == 1 else losses / beta, size_average, reduce, reduction)


@operation
@autocasts_to_float32
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0, weight: Tensor | None = None
) -> Tensor:
    if delta <= 0:
        raise RuntimeError("the delta of huber_loss must be above zero")
    if weight is not None and weight.shape != input.shape:
        raise ValueError("weight needs the input's shape")
    return reduced(_scaled(_huber(input, target, delta), weight), None, None, reduction)


def _scaled(losses: Tensor, weight: Tensor | None) -> Tensor:
    return losses if weight is None else losses * cast(weight, losses.dtype)


def _check_same_size(input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(f"Target size {target.shape} differs from the input's {input.shape}")


def _binary_entropy(input: Tensor, target: Tensor) -> Tensor:
    on, off = (_C_ops.clip(log, -100.0, math.inf) for log in (_C_ops.log(input), _C_ops.log1p(-input)))
    return (target - 1) * off - target * on


def _binary_entropy_gradients(grad: Tensor, input: Tensor, target: Tensor) -> tuple[Tensor, Tensor | None]:
    to_target = None if target.stop_gradient else grad * (paddle.log(1 - input) - paddle.log(input))
    return grad * (input - target) / paddle.clip((1 - input) * input, 1e-12), to_target


@operation
@autocasts_to_float32
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    _check_same_size(input, target)
    if input.dtype is not target.dtype and input.dtype != target.dtype:
        raise RuntimeError(f"Found dtype {target.dtype} but expected {input.dtype}")
    check_floating(input, "binary_cross_entropy")
    if paddle.in_dynamic_mode() and not is_empty(input):
        for name, values in (("input", input), ("target", target)):
            if not (lies_within(values, 0, 1) or holds((values >= 0) & (values <= 1))):
                raise RuntimeError(f"all elements of {name} should be between 0 and 1")
    gradients = _binary_entropy_gradients
    losses = fused_kernel(_binary_entropy, gradients, input, target, grad_kernel=gradients)
    return reduced(_scaled(losses, weight), size_average, reduce, reduction)


@operation
@autocasts_to_float32
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    _check_same_size(input, target)
    if kind(target.dtype) < kind(input.dtype):
        raise RuntimeError(f"a {input.dtype} loss can't be cast to the target's {target.dtype}")
    dtype = target.dtype
    input, target = promote(input, target)
    log_likelihood = rough_logsigmoid(input)
    if pos_weight is not None:
        log_likelihood = log_likelihood * ((cast(pos_weight, input.dtype) - 1) * target + 1)
    return reduced(cast(_scaled((1 - target) * input - log_likelihood, weight), dtype), size_average, reduce, reduction)


@operation
@autocasts_to_float32
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    check_floating(input, "kl_div")
    check_floating(target, "kl_div")
    input, target = promote(input, target)
    losses = paddle.exp(target) * (target - input) if log_target else ops.xlogy(target, target) - target * input
    if reduction != "batchmean":
        return reduced(losses, size_average, reduce, reduction)
    total = reduced(losses, size_average, reduce, "sum")
    return total / input.shape[0] if input.ndim else total


@operation
@autocasts_to_float32
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    input, target = promote(to_floating(input), target)
    losses = paddle.exp(input) - target * input if log_input else input - target * paddle.log(input + eps)
    if full:
        stirling = target * paddle.log(target) - target + 0.5 * paddle.log(2 * math.pi * target)
        losses = losses + fill_where(target <= 1, 0.0, stirling)
    return reduced(losses, size_average, reduce, reduction)


@operation
def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool = False, eps: float = 1e-6, reduction: str = "mean"
) -> Tensor:
    variance: Tensor = var if is_tensor(var) else paddle.full_like(input, var)
    if paddle.in_dynamic_mode() and (variance < 0).any():
        raise ValueError("var has negative entry/entries")
    if variance.shape != input.shape:
        if variance.shape == input.shape[:-1]:
            variance = paddle.unsqueeze(variance, -1)
        elif variance.ndim != input.ndim or [a for a, b in zip(variance.shape, input.shape) if a != b] != [1]:
            raise ValueError("var is of incorrect size")
    input, target, variance = promote(input, target, variance)
    # torch clamps a tiny variance to eps, outside autograd.
    variance = paddle.clip(variance.detach(), eps) + (variance - variance.detach())
    losses = 0.5 * (paddle.log(variance) + higher_order.square(input - target) / variance)
    return reduced(losses + 0.5 * math.log(2 * math.pi) if full else losses, None, None, reduction)


@operation
@autocasts_to_float32
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    return reduced(-logsigmoid(_scaled(input, target)), size_average, reduce, reduction)


@operation
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    input, target = promote(input, target)
    losses = _scaled((target - 1) * logsigmoid(-input) - target * logsigmoid(input), weight)
    return reduced(mean(losses, -1), size_average, reduce, reduction)
