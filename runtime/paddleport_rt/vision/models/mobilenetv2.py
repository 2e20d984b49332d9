"""MobileNet V2."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation, Layer
from ._api import publish
from ._utils import Classifier, _make_divisible, by_fan_out, initialise, narrow_normal, pooled

__all__ = ["InvertedResidual", "MobileNetV2", "_make_divisible"]

# Expansion, width, blocks and stride of each stage.
_STAGES = (1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)


class InvertedResidual(nn.Module):
    def __init__(self, inp: int, oup: int, stride: int, expand_ratio: int, norm_layer: Layer | None = None) -> None:
        super().__init__()
        norm, width = norm_layer or nn.BatchNorm2d, round(inp * expand_ratio)
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.ReLU6)
        layers = [*([] if expand_ratio == 1 else [unit(inp, width, 1)]), unit(width, width, 3, stride, groups=width)]
        self.conv = nn.Sequential(*layers, nn.Conv2d(width, oup, 1, bias=False), norm(oup))
        self.stride, self.out_channels, self._is_cn = stride, oup, stride > 1
        self.use_res_connect = stride == 1 and inp == oup

    def forward(self, x: Tensor) -> Tensor:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


class MobileNetV2(Classifier):
    def __init__(
        self,
        num_classes: int = 1000,
        width_mult: float = 1.0,
        inverted_residual_setting: Sequence[Sequence[int]] | None = None,
        round_nearest: int = 8,
        block: Layer | None = None,
        norm_layer: Layer | None = None,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        norm, block = norm_layer or nn.BatchNorm2d, block or InvertedResidual
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.ReLU6)
        inputs = _make_divisible(32 * width_mult, round_nearest)
        self.last_channel = _make_divisible(1280 * max(1, width_mult), round_nearest)
        self.features = nn.Sequential(unit(3, inputs, 3, 2))
        for expansion, width, blocks, stride in inverted_residual_setting or _STAGES:
            width = _make_divisible(width * width_mult, round_nearest)
            for n in range(blocks):
                self.features.append(block(inputs, width, 1 if n else stride, expand_ratio=expansion, norm_layer=norm))
                inputs = width
        self.features.append(unit(inputs, self.last_channel, 1))
        self.classifier = nn.Sequential(nn.Dropout(dropout), nn.Linear(self.last_channel, num_classes))
        initialise(self, by_fan_out, narrow_normal)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.classifier(pooled(self.features(x)))


__all__ += publish(globals(), {"mobilenet_v2": MobileNetV2})
