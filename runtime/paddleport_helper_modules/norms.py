"""Normalisation layers with torch's parameters and buffers."""

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .functional import rms_norm


def group_norm(input: Any, num_groups: int, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    """With no weight, Paddle's gradient is wrong."""
    weight = input.new_ones(input.shape[1:2]) if weight is None else weight
    bias = paddle.zeros_like(weight) if bias is None else bias
    rows = input.reshape([*input.shape[:2], math.prod(input.shape[2:])])
    output = F.group_norm(rows, num_groups, eps, weight, bias, "NCL")
    return output.reshape(input.shape).clone()  # the backward pass reads the output, so it must not be written to


class GroupNorm(nn.GroupNorm):
    def __init__(
        self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True, **placement: Any
    ) -> None:
        super().__init__(num_groups, num_channels, eps, affine=affine, **placement)
        self.num_groups, self.num_channels, self.eps, self.affine = num_groups, num_channels, eps, affine

    def forward(self, input: Any) -> Any:
        return group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


def batch_norm(
    input: Any,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    """Paddle keeps a biased variance, and its momentum weighs the history."""
    if not training:
        return F.batch_norm(input, running_mean, running_var, weight, bias, epsilon=eps)
    # With no momentum, Paddle's kernel leaves the batch's own statistics in these two.
    mean, variance = (input.new_zeros([input.shape[1]]) for _ in range(2))
    output = F.batch_norm(input, mean, variance, weight, bias, training=True, momentum=0.0, epsilon=eps)
    if running_mean is not None:
        if paddle.in_dynamic_mode() and input.place.is_cpu_place():
            variance = variance / (1 - input.shape[1] / math.prod(input.shape))
        else:  # some kernels of other devices have made that correction, and some have not
            variance = input.detach().var([0, *range(2, input.ndim)])
        for running, new in ((running_mean, mean), (running_var, variance)):
            paddle.assign(running + (new.astype(running.dtype) - running) * momentum, running)
    return output


class _BatchNorm(nn.Layer):
    """Paddle's has its running statistics among its parameters, under other names."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
    ) -> None:
        super().__init__(num_features, weight_attr=None if affine else False, bias_attr=None if affine else False)
        del self._mean, self._variance
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        starts = paddle.zeros([num_features]), paddle.ones([num_features]), paddle.zeros([], "int64")
        for name, start in zip(("running_mean", "running_var", "num_batches_tracked"), starts):
            self.register_buffer(name, start if track_running_stats else None)

    def reset_running_stats(self) -> None:
        for each in self.buffers():
            each.fill_(int(each is self.running_var))

    def forward(self, input: Any) -> Any:
        share = self.momentum or 0.0
        if self.training and self.track_running_stats:
            self.num_batches_tracked.add_(paddle.ones_like(self.num_batches_tracked))
            share = 1 / int(self.num_batches_tracked) if self.momentum is None else share
        is_frozen = self.training and not self.track_running_stats
        mean, variance = (None, None) if is_frozen else (self.running_mean, self.running_var)
        return batch_norm(input, mean, variance, self.weight, self.bias, self.training or mean is None, share, self.eps)


class BatchNorm1d(_BatchNorm, nn.BatchNorm1D):
    pass


class BatchNorm2d(_BatchNorm, nn.BatchNorm2D):
    pass


class BatchNorm3d(_BatchNorm, nn.BatchNorm3D):
    pass


class _InstanceNorm(nn.Layer):
    """Paddle's has parameters by default, and calls the first `scale`."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
    ) -> None:
        super().__init__()
        if track_running_stats:
            raise NotImplementedError("this keeps no running statistics; convert without --native to have them")
        self.num_features, self.eps, self.affine = num_features, eps, affine
        self.weight = nn.Parameter(paddle.ones([num_features])) if affine else None
        self.bias = nn.Parameter(paddle.zeros([num_features])) if affine else None

    def forward(self, input: Any) -> Any:
        if input.ndim == self.dimensions + 1:
            return self.forward(input.unsqueeze(0)).squeeze(0)
        return group_norm(input, input.shape[1], self.weight, self.bias, self.eps)


class InstanceNorm1d(_InstanceNorm):
    dimensions = 1


class InstanceNorm2d(_InstanceNorm):
    dimensions = 2


class InstanceNorm3d(_InstanceNorm):
    dimensions = 3


def layer_norm(input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    """Paddle's needs a batch."""
    if input.ndim > len(normalized_shape):
        return F.layer_norm(input, normalized_shape, weight, bias, eps)
    return F.layer_norm(input.unsqueeze(0), normalized_shape, weight, bias, eps).squeeze(0)


class LayerNorm(nn.LayerNorm):
    def __init__(
        self,
        normalized_shape: Any,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        **placement: Any,
    ) -> None:
        super().__init__(normalized_shape, eps, elementwise_affine=elementwise_affine, bias=bias, **placement)
        self.normalized_shape, self.eps = tuple(self._normalized_shape), eps
        self.elementwise_affine = elementwise_affine

    def forward(self, input: Any) -> Any:
        return layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(nn.Layer):
    def __init__(self, normalized_shape: Any, eps: float | None = None, elementwise_affine: bool = True) -> None:
        super().__init__()
        self.normalized_shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        self.eps, self.weight = eps, nn.Parameter(paddle.ones(self.normalized_shape)) if elementwise_affine else None

    def forward(self, input: Any) -> Any:
        return rms_norm(input, self.normalized_shape, self.weight, self.eps)
