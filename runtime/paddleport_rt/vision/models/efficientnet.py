"""EfficientNet and EfficientNet V2."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation, Layer, SqueezeExcitation
from ..ops.stochastic_depth import StochasticDepth
from ._api import Builder, publish
from ._utils import Classifier, _make_divisible, by_fan_out, initialise

__all__ = ["EfficientNet", "FusedMBConv", "FusedMBConvConfig", "MBConv", "MBConvConfig"]

# Expansion, kernel, stride, width and blocks of each stage.
_B0 = (
    (1, 3, 1, 16, 1),
    (6, 3, 2, 24, 2),
    (6, 5, 2, 40, 2),
    (6, 3, 2, 80, 3),
    (6, 5, 1, 112, 3),
    (6, 5, 2, 192, 4),
    (6, 3, 1, 320, 1),
)
# Width and depth against B0, and dropout.
_SCALES = (
    (1, 1, 0.2),
    (1, 1.1, 0.2),
    (1.1, 1.2, 0.3),
    (1.2, 1.4, 0.3),
    (1.4, 1.8, 0.4),
    (1.6, 2.2, 0.4),
    (1.8, 2.6, 0.5),
    (2, 3.1, 0.5),
)
# Widths, blocks and dropout. The first three stages are fused.
_V2 = {
    "s": ((24, 48, 64, 128, 160, 256), (2, 4, 4, 6, 9, 15), 0.2),
    "m": ((24, 48, 80, 160, 176, 304, 512), (3, 5, 5, 7, 14, 18, 5), 0.3),
    "l": ((32, 64, 96, 192, 224, 384, 640), (4, 7, 7, 10, 19, 25, 7), 0.4),
}


class MBConvConfig:
    def __init__(
        self,
        expand_ratio: float,
        kernel: int,
        stride: int,
        input_channels: int,
        out_channels: int,
        num_layers: int,
        width_mult: float = 1.0,
        depth_mult: float = 1.0,
        block: Layer | None = None,
    ) -> None:
        self.expand_ratio, self.kernel, self.stride, self.block = expand_ratio, kernel, stride, block or MBConv
        self.input_channels, self.out_channels = (
            _make_divisible(n * width_mult, 8) for n in (input_channels, out_channels)
        )
        self.num_layers = math.ceil(num_layers * depth_mult)


class FusedMBConvConfig(MBConvConfig):
    def __init__(
        self,
        expand_ratio: float,
        kernel: int,
        stride: int,
        input_channels: int,
        out_channels: int,
        num_layers: int,
        block: Layer | None = None,
    ) -> None:
        super().__init__(expand_ratio, kernel, stride, 0, 0, num_layers, block=block or FusedMBConv)
        self.input_channels, self.out_channels = input_channels, out_channels


class _Block(nn.Module):
    def __init__(self, cnf: MBConvConfig, drop: float, layers: list[Any]) -> None:
        super().__init__()
        self.block, self.stochastic_depth = nn.Sequential(*layers), StochasticDepth(drop, "row")
        self.use_res_connect = cnf.stride == 1 and cnf.input_channels == cnf.out_channels
        self.out_channels = cnf.out_channels

    def forward(self, input: Tensor) -> Tensor:
        return self.stochastic_depth(self.block(input)) + input if self.use_res_connect else self.block(input)


def _units(norm: Layer) -> Layer:
    return partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.SiLU)


class MBConv(_Block):
    def __init__(
        self, cnf: MBConvConfig, stochastic_depth_prob: float, norm_layer: Layer, se_layer: Layer = SqueezeExcitation
    ) -> None:
        unit, inputs = _units(norm_layer), cnf.input_channels
        width = _make_divisible(inputs * cnf.expand_ratio, 8)
        layers = [
            *([] if width == inputs else [unit(inputs, width, 1)]),
            unit(width, width, cnf.kernel, cnf.stride, groups=width),
            se_layer(width, max(1, inputs // 4), activation=partial(nn.SiLU, inplace=True)),
            unit(width, cnf.out_channels, 1, activation_layer=None),
        ]
        super().__init__(cnf, stochastic_depth_prob, layers)


class FusedMBConv(_Block):
    def __init__(self, cnf: MBConvConfig, stochastic_depth_prob: float, norm_layer: Layer) -> None:
        unit, inputs = _units(norm_layer), cnf.input_channels
        width = _make_divisible(inputs * cnf.expand_ratio, 8)
        layers = [unit(inputs, cnf.out_channels if width == inputs else width, cnf.kernel, cnf.stride)]
        layers += [] if width == inputs else [unit(width, cnf.out_channels, 1, activation_layer=None)]
        super().__init__(cnf, stochastic_depth_prob, layers)


class EfficientNet(Classifier):
    def __init__(
        self,
        inverted_residual_setting: Sequence[MBConvConfig],
        dropout: float,
        stochastic_depth_prob: float = 0.2,
        num_classes: int = 1000,
        norm_layer: Layer | None = None,
        last_channel: int | None = None,
    ) -> None:
        super().__init__()
        stages, norm = inverted_residual_setting, norm_layer or nn.BatchNorm2d
        total = sum(stage.num_layers for stage in stages)
        drops = (stochastic_depth_prob * n / total for n in range(total))
        self.features = nn.Sequential(_units(norm)(3, stages[0].input_channels, 3, 2))
        for stage in stages:
            later = copy.copy(stage)
            later.input_channels, later.stride = stage.out_channels, 1
            blocks = [stage] + [later] * (stage.num_layers - 1)
            self.features.append(nn.Sequential(*(each.block(each, next(drops), norm) for each in blocks)))
        width = last_channel or 4 * stages[-1].out_channels
        self.features.append(_units(norm)(stages[-1].out_channels, width, 1))
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.classifier = nn.Sequential(nn.Dropout(dropout, inplace=True), nn.Linear(width, num_classes))
        initialise(self, by_fan_out, lambda weight: nn.init.uniform_(weight, -(num_classes**-0.5), num_classes**-0.5))


def _v1(n: int, width: float, depth: float, dropout: float) -> Builder:
    inputs = (32, *(row[3] for row in _B0))
    stages = [MBConvConfig(*row[:3], before, *row[3:], width, depth) for row, before in zip(_B0, inputs)]
    norm = partial(nn.BatchNorm2d, eps=0.001, momentum=0.01) if n >= 5 else None
    return partial(EfficientNet, stages, dropout=dropout, norm_layer=norm)


def _v2(widths: Sequence[int], depths: Sequence[int], dropout: float) -> Builder:
    rows = zip((1, 4, 4, 4, 6, 6, 6), [3] * 7, (1, 2, 2, 2, 1, 2, 1), (widths[0], *widths), widths, depths)
    stages = [(FusedMBConvConfig if n < 3 else MBConvConfig)(*row) for n, row in enumerate(rows)]
    return partial(
        EfficientNet, stages, dropout=dropout, norm_layer=partial(nn.BatchNorm2d, eps=0.001), last_channel=1280
    )


__all__ += publish(globals(), {f"efficientnet_b{n}": _v1(n, *scale) for n, scale in enumerate(_SCALES)})
__all__ += publish(globals(), {f"efficientnet_v2_{name}": _v2(*sizes) for name, sizes in _V2.items()})
