"""MobileNet V3."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation, Layer, SqueezeExcitation
from ._api import publish
from ._utils import Classifier, _make_divisible, by_fan_out, initialise, narrow_normal

__all__ = ["InvertedResidual", "InvertedResidualConfig", "MobileNetV3"]

# Tables 1 and 2 of the paper: kernel, expanded width, width, excitation, stride. The last three rows are the tail.
_LARGE = (
    (3, 16, 16, 0, 1), (3, 64, 24, 0, 2), (3, 72, 24, 0, 1), (5, 72, 40, 1, 2), (5, 120, 40, 1, 1), (5, 120, 40, 1, 1),
    (3, 240, 80, 0, 2), (3, 200, 80, 0, 1), (3, 184, 80, 0, 1), (3, 184, 80, 0, 1), (3, 480, 112, 1, 1),
    (3, 672, 112, 1, 1), (5, 672, 160, 1, 2), (5, 960, 160, 1, 1), (5, 960, 160, 1, 1),
)  # fmt: skip
_SMALL = (
    (3, 16, 16, 1, 2), (3, 72, 24, 0, 2), (3, 88, 24, 0, 1), (5, 96, 40, 1, 2), (5, 240, 40, 1, 1), (5, 240, 40, 1, 1),
    (5, 120, 48, 1, 1), (5, 144, 48, 1, 1), (5, 288, 96, 1, 2), (5, 576, 96, 1, 1), (5, 576, 96, 1, 1),
)  # fmt: skip


class InvertedResidualConfig:
    def __init__(
        self,
        input_channels: int,
        kernel: int,
        expanded_channels: int,
        out_channels: int,
        use_se: bool,
        activation: str,
        stride: int,
        dilation: int,
        width_mult: float,
    ) -> None:
        widths = (self.adjust_channels(each, width_mult) for each in (input_channels, expanded_channels, out_channels))
        self.input_channels, self.expanded_channels, self.out_channels = widths
        self.kernel, self.stride, self.dilation = kernel, stride, dilation
        self.use_se, self.use_hs = use_se, activation == "HS"

    @staticmethod
    def adjust_channels(channels: int, width_mult: float) -> int:
        return _make_divisible(channels * width_mult, 8)


class InvertedResidual(nn.Module):
    def __init__(
        self,
        cnf: InvertedResidualConfig,
        norm_layer: Layer,
        se_layer: Layer = partial(SqueezeExcitation, scale_activation=nn.Hardsigmoid),
    ) -> None:
        super().__init__()
        unit = partial(
            Conv2dNormActivation, norm_layer=norm_layer, activation_layer=nn.Hardswish if cnf.use_hs else nn.ReLU
        )
        inputs, width, stride = cnf.input_channels, cnf.expanded_channels, cnf.stride if cnf.dilation == 1 else 1
        layers = [] if width == inputs else [unit(inputs, width, 1)]
        layers += [unit(width, width, cnf.kernel, stride, groups=width, dilation=cnf.dilation)]
        layers += [se_layer(width, _make_divisible(width // 4, 8))] if cnf.use_se else []
        self.block = nn.Sequential(*layers, unit(width, cnf.out_channels, 1, activation_layer=None))
        self.out_channels, self._is_cn = cnf.out_channels, cnf.stride > 1
        self.use_res_connect = cnf.stride == 1 and inputs == cnf.out_channels

    def forward(self, input: Tensor) -> Tensor:
        return self.block(input) + input if self.use_res_connect else self.block(input)


class MobileNetV3(Classifier):
    def __init__(
        self,
        inverted_residual_setting: Sequence[InvertedResidualConfig],
        last_channel: int,
        num_classes: int = 1000,
        block: Layer | None = None,
        norm_layer: Layer | None = None,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        blocks, norm = inverted_residual_setting, norm_layer or partial(nn.BatchNorm2d, eps=0.001, momentum=0.01)
        unit, width = (
            partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.Hardswish),
            blocks[-1].out_channels,
        )
        self.features = nn.Sequential(
            unit(3, blocks[0].input_channels, 3, 2),
            *((block or InvertedResidual)(each, norm) for each in blocks),
            unit(width, 6 * width, 1),
        )
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        hidden = nn.Linear(6 * width, last_channel), nn.Hardswish(inplace=True), nn.Dropout(dropout, inplace=True)
        self.classifier = nn.Sequential(*hidden, nn.Linear(last_channel, num_classes))
        initialise(self, by_fan_out, narrow_normal)


def _mobilenet(
    rows: Sequence[Sequence[int]],
    relu_blocks: int,
    last: int,
    width_mult: float = 1.0,
    reduced_tail: bool = False,
    dilated: bool = False,
    **options: Any,
) -> MobileNetV3:
    blocks, inputs, tail = [], 16, len(rows) - 3
    for n, (kernel, expanded, width, excites, stride) in enumerate(rows):
        expanded, width = expanded >> (reduced_tail and n > tail), width >> (reduced_tail and n >= tail)
        settings = bool(excites), "RE" if n < relu_blocks else "HS", stride, 2 if dilated and n >= tail else 1
        blocks.append(InvertedResidualConfig(inputs, kernel, expanded, width, *settings, width_mult))
        inputs = width
    return MobileNetV3(blocks, InvertedResidualConfig.adjust_channels(last >> reduced_tail, width_mult), **options)


__all__ += publish(
    globals(),
    {
        "mobilenet_v3_large": partial(_mobilenet, _LARGE, 6, 1280),
        "mobilenet_v3_small": partial(_mobilenet, _SMALL, 3, 1024),
    },
)
