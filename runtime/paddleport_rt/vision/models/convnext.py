"""ConvNeXt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation, Layer, Permute
from ..ops.stochastic_depth import StochasticDepth
from ._api import Builder, publish
from ._utils import Classifier, initialise

__all__ = ["CNBlock", "CNBlockConfig", "ConvNeXt", "LayerNorm2d"]

# The first stage's width, the third stage's blocks, and stochastic depth.
_SIZES = {"tiny": (96, 9, 0.1), "small": (96, 27, 0.4), "base": (128, 27, 0.5), "large": (192, 27, 0.5)}


class LayerNorm2d(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        return ops.permute(super().forward(ops.permute(x, (0, 2, 3, 1))), (0, 3, 1, 2))


class CNBlock(nn.Module):
    def __init__(
        self, dim: int, layer_scale: float, stochastic_depth_prob: float, norm_layer: Layer | None = None
    ) -> None:
        super().__init__()
        self.block = nn.Sequential(
            nn.Conv2d(dim, dim, 7, padding=3, groups=dim),
            Permute([0, 2, 3, 1]),
            norm_layer(dim) if norm_layer else nn.LayerNorm(dim, eps=1e-6),
            nn.Linear(dim, 4 * dim),
            nn.GELU(),
            nn.Linear(4 * dim, dim),
            Permute([0, 3, 1, 2]),
        )
        self.layer_scale = nn.Parameter(ops.full((dim, 1, 1), float(layer_scale)))
        self.stochastic_depth = StochasticDepth(stochastic_depth_prob, "row")

    def forward(self, input: Tensor) -> Tensor:
        return self.stochastic_depth(self.layer_scale * self.block(input)) + input


class CNBlockConfig(NamedTuple):
    input_channels: int
    out_channels: int | None
    num_layers: int


class ConvNeXt(Classifier):
    def __init__(
        self,
        block_setting: Sequence[CNBlockConfig],
        stochastic_depth_prob: float = 0.0,
        layer_scale: float = 1e-6,
        num_classes: int = 1000,
        block: Layer | None = None,
        norm_layer: Layer | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        norm, block = norm_layer or partial(LayerNorm2d, eps=1e-6), block or CNBlock
        drops = iter(np.linspace(0, stochastic_depth_prob, sum(stage.num_layers for stage in block_setting)).tolist())
        stem = Conv2dNormActivation(3, block_setting[0].input_channels, 4, 4, 0, 1, norm, None, bias=True)
        self.features = nn.Sequential(stem)
        for width, outputs, depth in block_setting:
            self.features.append(nn.Sequential(*(block(width, layer_scale, next(drops)) for _ in range(depth))))
            if outputs is not None:
                self.features.append(nn.Sequential(norm(width), nn.Conv2d(width, outputs, 2, 2)))
        self.avgpool, width = nn.AdaptiveAvgPool2d(1), outputs or width
        self.classifier = nn.Sequential(norm(width), nn.Flatten(1), nn.Linear(width, num_classes))
        fill = partial(nn.init.trunc_normal_, std=0.02)
        initialise(self, fill, fill)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.classifier(self.avgpool(self.features(x)))


def _convnext(width: int, third: int, drop: float) -> Builder:
    stages = [CNBlockConfig(width << n, 2 * width << n if n < 3 else None, third if n == 2 else 3) for n in range(4)]
    return partial(ConvNeXt, stages, stochastic_depth_prob=drop)


__all__ += publish(globals(), {f"convnext_{name}": _convnext(*sizes) for name, sizes in _SIZES.items()})
