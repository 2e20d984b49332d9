"""SqueezeNet."""

from __future__ import annotations

from functools import partial

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ._api import publish
from ._utils import initialise, narrow_normal

__all__ = ["Fire", "SqueezeNet"]

# The first convolution's width and kernel, and which of the eight fire modules follow a pool.
_VERSIONS = {"1_0": (96, 7, (0, 3, 7)), "1_1": (64, 3, (0, 2, 4))}


class Fire(nn.Module):
    def __init__(self, inplanes: int, squeeze_planes: int, expand1x1_planes: int, expand3x3_planes: int) -> None:
        super().__init__()
        self.inplanes = inplanes
        self.squeeze, self.squeeze_activation = nn.Conv2d(inplanes, squeeze_planes, 1), nn.ReLU(inplace=True)
        self.expand1x1 = nn.Conv2d(squeeze_planes, expand1x1_planes, 1)
        self.expand1x1_activation = nn.ReLU(inplace=True)
        self.expand3x3 = nn.Conv2d(squeeze_planes, expand3x3_planes, 3, padding=1)
        self.expand3x3_activation = nn.ReLU(inplace=True)

    def forward(self, x: Tensor) -> Tensor:
        x = self.squeeze_activation(self.squeeze(x))
        return ops.cat([self.expand1x1_activation(self.expand1x1(x)), self.expand3x3_activation(self.expand3x3(x))], 1)


class SqueezeNet(nn.Module):
    def __init__(self, version: str = "1_0", num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        if version not in _VERSIONS:
            raise ValueError(f"Unsupported SqueezeNet version {version}: 1_0 or 1_1 expected")
        width, kernel, pools = _VERSIONS[version]
        self.num_classes = num_classes
        self.features = nn.Sequential(nn.Conv2d(3, width, kernel, 2), nn.ReLU(inplace=True))
        for n in range(8):
            half = 64 * (n // 2 + 1)
            self.features.extend(
                [*[nn.MaxPool2d(3, 2, ceil_mode=True)] * (n in pools), Fire(width, half // 4, half, half)]
            )
            width = 2 * half
        scores = nn.Conv2d(width, num_classes, 1)
        self.classifier = nn.Sequential(
            nn.Dropout(dropout), scores, nn.ReLU(inplace=True), nn.AdaptiveAvgPool2d((1, 1))
        )
        initialise(self.features, nn.init.kaiming_uniform_)
        initialise(scores, narrow_normal)

    def forward(self, x: Tensor) -> Tensor:
        return ops.flatten(self.classifier(self.features(x)), 1)


__all__ += publish(globals(), {f"squeezenet{version}": partial(SqueezeNet, version) for version in _VERSIONS})
