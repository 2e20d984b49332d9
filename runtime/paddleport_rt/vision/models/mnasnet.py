"""MnasNet."""

from __future__ import annotations

from functools import partial

from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Conv2dNormActivation
from ._api import publish
from ._utils import _make_divisible, by_fan_out, initialise, pooled

__all__ = ["MNASNet"]

# Width, kernel, stride, expansion and blocks of each stage.
_STAGES = (24, 3, 2, 3, 3), (40, 5, 2, 3, 3), (80, 5, 2, 6, 3), (96, 3, 1, 6, 2), (192, 5, 2, 6, 4), (320, 3, 1, 6, 1)
_unit = partial(Conv2dNormActivation, norm_layer=partial(nn.BatchNorm2d, momentum=1 - 0.9997))


def _separable(width: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    return [*_unit(width, width, kernel, stride, groups=width), *_unit(width, outputs, 1, activation_layer=None)]


class _InvertedResidual(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, expansion: int) -> None:
        super().__init__()
        self.apply_residual, width = inputs == outputs and stride == 1, inputs * expansion
        self.layers = nn.Sequential(*_unit(inputs, width, 1), *_separable(width, outputs, kernel, stride))

    def forward(self, input: Tensor) -> Tensor:
        return self.layers(input) + input if self.apply_residual else self.layers(input)


class MNASNet(nn.Module):
    _version = 2

    def __init__(self, alpha: float, num_classes: int = 1000, dropout: float = 0.2) -> None:
        super().__init__()
        if alpha <= 0:
            raise ValueError(f"alpha should be greater than 0.0 instead of {alpha}")
        self.alpha, self.num_classes = alpha, num_classes
        stem, inputs = _make_divisible(32 * alpha, 8), _make_divisible(16 * alpha, 8)
        self.layers = nn.Sequential(*_unit(3, stem, 3, 2), *_separable(stem, inputs, 3, 1))
        for width, kernel, stride, expansion, depth in _STAGES:
            width = _make_divisible(width * alpha, 8)
            sizes = [(inputs, width, kernel, stride)] + [(width, width, kernel, 1)] * (depth - 1)
            self.layers.append(nn.Sequential(*(_InvertedResidual(*each, expansion) for each in sizes)))
            inputs = width
        self.layers.extend(_unit(inputs, 1280, 1))
        self.classifier = nn.Sequential(nn.Dropout(dropout, inplace=True), nn.Linear(1280, num_classes))
        initialise(self, by_fan_out, partial(nn.init.kaiming_uniform_, mode="fan_out", nonlinearity="sigmoid"))

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(pooled(self.layers(x)))


__all__ += publish(
    globals(), {f"mnasnet{alpha}".replace(".", "_"): partial(MNASNet, alpha) for alpha in (0.5, 0.75, 1.0, 1.3)}
)
