"""VGG, with and without batch normalisation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import nn
from ._api import load_into, publish
from ._utils import Classifier, by_fan_out, initialise, narrow_normal

__all__ = ["VGG", "cfgs", "make_layers"]

_DEPTHS = {"A": (1, 1, 2, 2, 2), "B": (2, 2, 2, 2, 2), "D": (2, 2, 3, 3, 3), "E": (2, 2, 4, 4, 4)}
cfgs = {
    letter: [item for width, depth in zip((64, 128, 256, 512, 512), depths) for item in (*[width] * depth, "M")]
    for letter, depths in _DEPTHS.items()
}


def make_layers(cfg: Sequence[Any], batch_norm: bool = False) -> nn.Sequential:
    layers, inputs = nn.Sequential(), 3
    for width in cfg:
        if width == "M":
            layers.append(nn.MaxPool2d(2, 2))
        else:
            norm = [nn.BatchNorm2d(width)] if batch_norm else []
            layers.extend([nn.Conv2d(inputs, width, 3, padding=1), *norm, nn.ReLU(inplace=True)])
            inputs = width
    return layers


class VGG(Classifier):
    def __init__(
        self, features: nn.Module, num_classes: int = 1000, init_weights: bool = True, dropout: float = 0.5
    ) -> None:
        super().__init__()
        self.features, self.avgpool, self.classifier = features, nn.AdaptiveAvgPool2d((7, 7)), nn.Sequential()
        for inputs in (512 * 49, 4096):
            self.classifier.extend([nn.Linear(inputs, 4096), nn.ReLU(True), nn.Dropout(dropout)])
        self.classifier.append(nn.Linear(4096, num_classes))
        if init_weights:
            initialise(self, by_fan_out, narrow_normal)


def _vgg(letter: str, batch_norm: bool, **options: Any) -> VGG:
    return VGG(make_layers(cfgs[letter], batch_norm), **options)


__all__ += publish(
    globals(),
    {
        f"vgg{sum(depths) + 3}{suffix}": partial(_vgg, letter, bool(suffix))
        for letter, depths in _DEPTHS.items()
        for suffix in ("", "_bn")
    },
    lambda make, state, options: load_into(make, state, {**options, "init_weights": False}),
)
