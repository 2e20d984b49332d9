"""The gradients of a convolution, as functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor
from . import functional as F
from .modules.utils import _ntuple

__all__ = ["conv1d_input", "conv1d_weight", "conv2d_input", "conv2d_weight", "conv3d_input", "conv3d_weight"]


def _to_input(
    input_size: Sequence[int],
    weight: Tensor,
    grad_output: Tensor,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Tensor:
    count = weight.ndim - 2
    stride, padding, dilation = map(_ntuple(count), (stride, padding, dilation))
    sizes = zip(input_size[-count:], weight.shape[2:], stride, padding, dilation)
    unreached = [(size + 2 * pad - gap * (window - 1) - 1) % step for size, window, step, pad, gap in sizes]
    return getattr(F, f"conv_transpose{count}d")(
        grad_output, weight, None, stride, padding, unreached, groups, dilation
    )


def _to_weight(
    input: Tensor,
    weight_size: Sequence[int],
    grad_output: Tensor,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Tensor:
    """A convolution too, in which batch and channels, and stride and dilation, trade places."""
    convolve = getattr(F, f"conv{len(weight_size) - 2}d")
    swap = [1, 0, *range(2, input.ndim)]
    parts = [
        paddle.transpose(
            convolve(paddle.transpose(x, swap), paddle.transpose(g, swap), None, dilation, padding, stride), swap
        )
        for x, g in zip(paddle.split(input, groups, 1), paddle.split(grad_output, groups, 1))
    ]
    return ops.cat(parts)[tuple(map(slice, weight_size))].clone()


conv1d_input = conv2d_input = conv3d_input = _to_input
conv1d_weight = conv2d_weight = conv3d_weight = _to_weight
