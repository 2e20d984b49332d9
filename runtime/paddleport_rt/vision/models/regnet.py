"""RegNet X and Y."""

from __future__ import annotations

from functools import partial

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation, Layer, SqueezeExcitation
from ._api import publish
from ._utils import Classifier, by_fan_out, initialise, named, narrow_normal

__all__ = ["RegNet"]

# The blocks and width of each stage, and the width of a group.
_SIZES = {
    "x_16gf": ((2, 6, 13, 1), (256, 512, 896, 2048), 128),
    "x_1_6gf": ((2, 4, 10, 2), (72, 168, 408, 912), 24),
    "x_32gf": ((2, 7, 13, 1), (336, 672, 1344, 2520), 168),
    "x_3_2gf": ((2, 6, 15, 2), (96, 192, 432, 1008), 48),
    "x_400mf": ((1, 2, 7, 12), (32, 64, 160, 400), 16),
    "x_800mf": ((1, 3, 7, 5), (64, 128, 288, 672), 16),
    "x_8gf": ((2, 5, 15, 1), (80, 240, 720, 1920), 120),
    "y_128gf": ((2, 7, 17, 1), (528, 1056, 2904, 7392), 264),
    "y_16gf": ((2, 4, 11, 1), (224, 448, 1232, 3024), 112),
    "y_1_6gf": ((2, 6, 17, 2), (48, 120, 336, 888), 24),
    "y_32gf": ((2, 5, 12, 1), (232, 696, 1392, 3712), 232),
    "y_3_2gf": ((2, 5, 13, 1), (72, 216, 576, 1512), 24),
    "y_400mf": ((1, 3, 6, 6), (48, 104, 208, 440), 8),
    "y_800mf": ((1, 3, 8, 2), (64, 144, 320, 784), 16),
    "y_8gf": ((2, 4, 10, 1), (224, 448, 896, 2016), 56),
}


class ResBottleneckBlock(nn.Module):
    def __init__(
        self, inputs: int, width: int, stride: int, group: int, excites: bool, norm: Layer, activation: Layer
    ) -> None:
        super().__init__()
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=activation)
        self.proj = unit(inputs, width, 1, stride, activation_layer=None) if stride > 1 or inputs != width else None
        self.f = named(a=unit(inputs, width, 1), b=unit(width, width, 3, stride, groups=max(width // group, 1)))
        if excites:
            self.f.se = SqueezeExcitation(width, round(inputs / 4), activation)
        self.f.c = unit(width, width, 1, activation_layer=None)
        self.activation = activation(inplace=True)

    def forward(self, x: Tensor) -> Tensor:
        return self.activation((x if self.proj is None else self.proj(x)) + self.f(x))


class RegNet(Classifier):
    def __init__(
        self,
        block_params: str,
        num_classes: int = 1000,
        stem_width: int = 32,
        *,
        norm_layer: Layer | None = None,
        activation: Layer | None = None,
    ) -> None:
        super().__init__()
        norm_layer, activation = norm_layer or nn.BatchNorm2d, activation or nn.ReLU
        (depths, widths, group), excites = _SIZES[block_params], block_params.startswith("y")
        self.stem = Conv2dNormActivation(3, stem_width, 3, 2, norm_layer=norm_layer, activation_layer=activation)
        self.trunk_output = nn.Sequential()
        for stage, (depth, inputs, width) in enumerate(zip(depths, (stem_width, *widths), widths), 1):
            sizes = [(inputs, width, 2)] + [(width, width, 1)] * (depth - 1)
            blocks = (ResBottleneckBlock(*each, group, excites, norm_layer, activation) for each in sizes)
            self.trunk_output.add_module(
                f"block{stage}", named(**{f"block{stage}-{n}": each for n, each in enumerate(blocks)})
            )
        self.avgpool, self.fc = nn.AdaptiveAvgPool2d((1, 1)), nn.Linear(widths[-1], num_classes)
        initialise(self, by_fan_out, zero_bias=False)
        initialise(self.fc, linear=narrow_normal)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.fc(ops.flatten(self.avgpool(self.trunk_output(self.stem(x))), 1))


__all__ += publish(globals(), {f"regnet_{name}": partial(RegNet, name) for name in _SIZES})
