"""Functions such as `torch.batch_norm`, whose signatures differ from those in `torch.nn.functional`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle

from ..._core.dtypes import Tensor, cast
from ..._core.registry import in_place, operation
from .. import functional
from ._reduction import REDUCTIONS
from ._shared import widened
from .activation import randomly_leaky
from .dropouts import drop, kept_mask
from .embeddings import renormalize
from .normalization import normalized_axes, unchecked_batch_norm


def _statistics(input: Tensor, axes: list[int], eps: float, keepdim: bool) -> tuple[Tensor, Tensor]:
    values = widened(input)
    mean = paddle.mean(values, axes, keepdim=True)
    scale = paddle.rsqrt(paddle.mean(paddle.square(values - mean), axes, keepdim=keepdim) + eps)
    return cast(mean if keepdim else paddle.squeeze(mean, axes), input.dtype), cast(scale, input.dtype)


@operation
def batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tensor:
    return unchecked_batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


@operation
def native_batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> tuple[Tensor, Tensor, Tensor]:
    output = unchecked_batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)
    if not training:
        return output, paddle.zeros([0], input.dtype), paddle.zeros([0], input.dtype)
    return output, *_statistics(input.detach(), [0, *range(2, input.ndim)], eps, False)


def _native_batch_norm_legit(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, *rest: Any, **named: Any
) -> Any:
    """Its second form has no running statistics."""
    absent = [None, None] if len(rest) + len(named) == 3 else []
    return native_batch_norm(input, weight, bias, *absent, *rest, **named)


@operation
def instance_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    use_input_stats: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tensor:
    return functional.instance_norm(input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enable: bool = True,
) -> Tensor:
    return functional.layer_norm(input, normalized_shape, weight, bias, eps)


def native_layer_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Tensor | None, bias: Tensor | None, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    axes = list(range(-normalized_axes(input, normalized_shape), 0))
    mean, scale = _statistics(input.detach(), axes, eps, True)
    if 0 in input.shape[axes[0] :]:
        mean = paddle.zeros_like(mean)
    return layer_norm(input, normalized_shape, weight, bias, eps), mean, scale


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    return functional.group_norm(input, num_groups, weight, bias, eps)


def native_group_norm(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, N: int, C: int, HxW: int, group: int, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    groups = paddle.reshape(input, [N, group, C // group * HxW])
    return group_norm(input, group, weight, bias, eps), *_statistics(groups, [2], eps, False)


def _dropout(inplace: bool, whole_channels: bool, alpha: bool) -> Callable[..., Tensor]:
    def dropout(input: Tensor, p: float, train: bool) -> Tensor:
        if not 0 <= p <= 1:
            raise RuntimeError(f"dropout needs 0 <= p <= 1, not {p}")
        return drop(input, p, train, inplace, whole_channels=whole_channels, alpha=alpha)

    return operation(dropout)


dropout, dropout_ = (_dropout(inplace, False, False) for inplace in (False, True))
feature_dropout, feature_dropout_ = (_dropout(inplace, True, False) for inplace in (False, True))
alpha_dropout, alpha_dropout_ = (_dropout(inplace, False, True) for inplace in (False, True))
feature_alpha_dropout, feature_alpha_dropout_ = (_dropout(inplace, True, True) for inplace in (False, True))


@operation
def native_dropout(input: Tensor, p: float, train: bool | None) -> tuple[Tensor, Tensor]:
    if train is False:
        return input.clone(), paddle.ones(input.shape, paddle.bool)
    kept = kept_mask(input, p, False)
    return input * kept * (1 / (1 - p) if p < 1 else 0.0), cast(kept, paddle.bool)


def embedding(
    weight: Tensor, indices: Tensor, padding_idx: int = -1, scale_grad_by_freq: bool = False, sparse: bool = False
) -> Tensor:
    padding = padding_idx if padding_idx >= 0 else None
    return functional.embedding(indices, weight, padding, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)


def embedding_renorm_(input: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> Tensor:
    renormalize(input, indices, max_norm, norm_type)
    return input


def constant_pad_nd(input: Tensor, pad: Sequence[int], value: float = 0) -> Tensor:
    return functional.pad(input, pad, "constant", value)


def grid_sampler(
    input: Tensor, grid: Tensor, interpolation_mode: int, padding_mode: int, align_corners: bool
) -> Tensor:
    mode, padding = (
        ("bilinear", "nearest", "bicubic")[interpolation_mode],
        ("zeros", "border", "reflection")[padding_mode],
    )
    return functional.grid_sample(input, grid, mode, padding, align_corners)


grid_sampler_2d = grid_sampler_3d = grid_sampler
affine_grid_generator = functional.affine_grid
adaptive_max_pool1d = functional.adaptive_max_pool1d_with_indices


def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False, generator: Any = None
) -> Tensor:
    return randomly_leaky(input, lower, upper, training, generator)


rrelu_ = in_place(rrelu)


# Here a reduction is a number. torch's stubs give its default as 1, the mean, but the functions take 0, none.


def binary_cross_entropy_with_logits(
    input: Tensor, target: Tensor, weight: Tensor | None = None, pos_weight: Tensor | None = None, reduction: int = 0
) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        input, target, weight, reduction=REDUCTIONS[reduction], pos_weight=pos_weight
    )


def kl_div(input: Tensor, target: Tensor, reduction: int = 0, *, log_target: bool = False) -> Tensor:
    return functional.kl_div(input, target, reduction=REDUCTIONS[reduction], log_target=log_target)


def poisson_nll_loss(input: Tensor, target: Tensor, log_input: bool, full: bool, eps: float, reduction: int) -> Tensor:
    return functional.poisson_nll_loss(input, target, log_input, full, eps=eps, reduction=REDUCTIONS[reduction])


def hinge_embedding_loss(input: Tensor, target: Tensor, margin: float = 1.0, reduction: int = 0) -> Tensor:
    return functional.hinge_embedding_loss(input, target, margin, reduction=REDUCTIONS[reduction])


def margin_ranking_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, reduction: int = 0
) -> Tensor:
    return functional.margin_ranking_loss(input1, input2, target, margin, reduction=REDUCTIONS[reduction])


def cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, reduction: int = 0
) -> Tensor:
    return functional.cosine_embedding_loss(input1, input2, target, margin, reduction=REDUCTIONS[reduction])


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    reduction: int = 0,
) -> Tensor:
    return functional.triplet_margin_loss(
        anchor, positive, negative, margin, p, eps, swap, reduction=REDUCTIONS[reduction]
    )


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: int = 0,
    zero_infinity: bool = False,
) -> Tensor:
    return functional.ctc_loss(
        log_probs, targets, input_lengths, target_lengths, blank, REDUCTIONS[reduction], zero_infinity
    )
