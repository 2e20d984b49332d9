"""Deformable convolution, versions 1 and 2."""

from __future__ import annotations

import math
from typing import Any

import paddle

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor, cast
from ..._core.places import on_place_of_inputs
from ...nn.modules.utils import _pair

__all__ = ["DeformConv2d", "deform_conv2d"]


@on_place_of_inputs
def deform_conv2d(
    input: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = (1, 1),
    padding: Any = (0, 0),
    dilation: Any = (1, 1),
    mask: Tensor | None = None,
) -> Tensor:
    stride, padding, dilation = (list(_pair(each)) for each in (stride, padding, dilation))
    spans = (step * (size - 1) + 1 for step, size in zip(dilation, weight.shape[2:]))
    size = [
        (side + 2 * pad - span) // step + 1 for side, pad, span, step in zip(input.shape[2:], padding, spans, stride)
    ]
    (batch, channels, _, _), taps = input.shape, math.prod(weight.shape[2:])
    offset_groups, groups = offset.shape[1] // (2 * taps), channels // weight.shape[1]
    if (
        not offset_groups
        or channels % offset_groups
        or groups * weight.shape[1] != channels
        or weight.shape[0] % groups
    ):
        raise RuntimeError(f"input {input.shape}, offset {offset.shape} and weight {weight.shape} do not fit together")
    for name, given, each_tap in (("offset", offset, 2), ("mask", mask, 1)):
        if given is not None and list(given.shape) != (wanted := [batch, each_tap * taps * offset_groups, *size]):
            raise RuntimeError(f"{name} should have shape {wanted}, not {list(given.shape)}")
    if not batch:
        return ops.zeros(0, weight.shape[0], *size, dtype=input.dtype)
    wide = paddle.float64 if input.dtype == paddle.float64 else paddle.float32
    # One image at a time, because the kernel takes only batches that its step divides.
    tensors = (each if each is None else cast(each, wide) for each in (input, offset, weight, mask))
    result = paddle._C_ops.deformable_conv(*tensors, stride, padding, dilation, offset_groups, groups, 1)
    return cast(result if bias is None else result + bias.reshape([-1, 1, 1]), input.dtype)


class DeformConv2d(nn.Module):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if in_channels % groups or out_channels % groups:
            raise ValueError("in_channels and out_channels must be divisible by groups")
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride, self.padding, self.dilation = map(
            _pair, (kernel_size, stride, padding, dilation)
        )
        self.weight = nn.Parameter(ops.empty(out_channels, in_channels // groups, *self.kernel_size))
        self.register_parameter("bias", nn.Parameter(ops.empty(out_channels)) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        bound = math.prod(self.weight.shape[1:]) ** -0.5
        for parameter in (self.weight, self.bias):
            if parameter is not None:
                nn.init.uniform_(parameter, -bound, bound)

    def forward(self, input: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        return deform_conv2d(input, offset, self.weight, self.bias, self.stride, self.padding, self.dilation, mask)
