"""ShuffleNet V2."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ..ops.misc import Conv2dNormActivation, Layer
from ._api import publish
from ._utils import Classifier, pooled

__all__ = ["InvertedResidual", "ShuffleNetV2", "channel_shuffle"]

_WIDTHS = {"0_5": (48, 1024), "1_0": (116, 1024), "1_5": (176, 1024), "2_0": (244, 2048)}


def channel_shuffle(x: Tensor, groups: int) -> Tensor:
    return F.channel_shuffle(x, groups)


def _dense(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> list[nn.Module]:
    return list(Conv2dNormActivation(inputs, outputs, kernel, stride))


def _depthwise(width: int, stride: int) -> list[nn.Module]:
    return list(Conv2dNormActivation(width, width, 3, stride, groups=width, activation_layer=None))


class InvertedResidual(nn.Module):
    def __init__(self, inp: int, oup: int, stride: int) -> None:
        super().__init__()
        half, self.stride = oup // 2, stride
        self.branch1 = nn.Sequential(*(_depthwise(inp, stride) + _dense(inp, half) if stride > 1 else ()))
        self.branch2 = nn.Sequential(
            *_dense(inp if stride > 1 else half, half), *_depthwise(half, stride), *_dense(half, half)
        )

    def forward(self, x: Tensor) -> Tensor:
        left, right = ops.chunk(x, 2, 1) if self.stride == 1 else (self.branch1(x), x)
        return channel_shuffle(ops.cat([left, self.branch2(right)], 1), 2)


class ShuffleNetV2(Classifier):
    def __init__(
        self,
        stages_repeats: Sequence[int],
        stages_out_channels: Sequence[int],
        num_classes: int = 1000,
        inverted_residual: Layer = InvertedResidual,
    ) -> None:
        super().__init__()
        if (len(stages_repeats), len(stages_out_channels)) != (3, 5):
            raise ValueError("expected 3 stages_repeats and 5 stages_out_channels")
        widths = self._stage_out_channels = stages_out_channels
        self.conv1, self.maxpool = nn.Sequential(*_dense(3, widths[0], 3, 2)), nn.MaxPool2d(3, 2, 1)
        for n, (depth, inputs, width) in enumerate(zip(stages_repeats, widths, widths[1:]), 2):
            sizes = [(inputs, width, 2)] + [(width, width, 1)] * (depth - 1)
            setattr(self, f"stage{n}", nn.Sequential(*(inverted_residual(*each) for each in sizes)))
        self.conv5, self.fc = nn.Sequential(*_dense(*widths[3:])), nn.Linear(widths[4], num_classes)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.fc(pooled(self.conv5(self.stage4(self.stage3(self.stage2(self.maxpool(self.conv1(x))))))))


__all__ += publish(
    globals(),
    {
        f"shufflenet_v2_x{name}": partial(ShuffleNetV2, [4, 8, 4], [24, width, 2 * width, 4 * width, last])
        for name, (width, last) in _WIDTHS.items()
    },
)
