"""ResNet, ResNeXt and Wide ResNet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ..ops.misc import Layer
from ._api import publish
from ._utils import Classifier, by_fan_out, initialise

__all__ = ["BasicBlock", "Bottleneck", "ResNet", "conv1x1", "conv3x3"]


def conv3x3(in_planes: int, out_planes: int, stride: int = 1, groups: int = 1, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(in_planes, out_planes, 3, stride, dilation, dilation, groups, bias=False)


def conv1x1(in_planes: int, out_planes: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(in_planes, out_planes, 1, stride, bias=False)


class _Block(nn.Module):
    expansion: int

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Module | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        self._add_layers(inplanes, planes, stride, groups, base_width, dilation, norm_layer or nn.BatchNorm2d)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Tensor:
        return self.relu(self._residual(x) + (x if self.downsample is None else self.downsample(x)))


class BasicBlock(_Block):
    expansion = 1

    def _add_layers(
        self, inputs: int, planes: int, stride: int, groups: int, base: int, dilation: int, norm: Layer
    ) -> None:
        if (groups, base) != (1, 64):
            raise ValueError("BasicBlock only supports groups=1 and base_width=64")
        if dilation > 1:
            raise NotImplementedError("Dilation > 1 not supported in BasicBlock")
        self.conv1, self.bn1, self.relu = conv3x3(inputs, planes, stride), norm(planes), nn.ReLU(inplace=True)
        self.conv2, self.bn2 = conv3x3(planes, planes), norm(planes)

    def _residual(self, x: Tensor) -> Tensor:
        return self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))


class Bottleneck(_Block):
    expansion = 4

    def _add_layers(
        self, inputs: int, planes: int, stride: int, groups: int, base: int, dilation: int, norm: Layer
    ) -> None:
        width, outputs = int(planes * base / 64) * groups, planes * self.expansion
        self.conv1, self.bn1 = conv1x1(inputs, width), norm(width)
        self.conv2, self.bn2 = conv3x3(width, width, stride, groups, dilation), norm(width)
        self.conv3, self.bn3, self.relu = conv1x1(width, outputs), norm(outputs), nn.ReLU(inplace=True)

    def _residual(self, x: Tensor) -> Tensor:
        x = self.relu(self.bn1(self.conv1(x)))
        return self.bn3(self.conv3(self.relu(self.bn2(self.conv2(x)))))


class ResNet(Classifier):
    def __init__(
        self,
        block: Any,
        layers: Sequence[int],
        num_classes: int = 1000,
        zero_init_residual: bool = False,
        groups: int = 1,
        width_per_group: int = 64,
        replace_stride_with_dilation: Sequence[bool] | None = None,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        dilated = replace_stride_with_dilation or [False] * 3
        if len(dilated) != 3:
            raise ValueError(f"replace_stride_with_dilation needs one flag for each of three stages, not {dilated}")
        self._norm_layer, self.groups, self.base_width = norm_layer or nn.BatchNorm2d, groups, width_per_group
        self.inplanes, self.dilation = 64, 1
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), self._norm_layer(64)
        self.relu, self.maxpool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        self.layer1 = self._make_layer(block, 64, layers[0])
        for n, dilate in enumerate(dilated, 1):
            setattr(self, f"layer{n + 1}", self._make_layer(block, 64 << n, layers[n], stride=2, dilate=dilate))
        self.avgpool, self.fc = nn.AdaptiveAvgPool2d((1, 1)), nn.Linear(512 * block.expansion, num_classes)
        initialise(self, conv=by_fan_out, zero_bias=False)
        for each in self.modules() if zero_init_residual else ():
            if (
                isinstance(each, _Block)
                and (last := (each.bn3 if isinstance(each, Bottleneck) else each.bn2).weight) is not None
            ):
                nn.init.zeros_(last)

    def _make_layer(self, block: Any, planes: int, blocks: int, stride: int = 1, dilate: bool = False) -> nn.Sequential:
        inputs, outputs, norm, entry_dilation = self.inplanes, planes * block.expansion, self._norm_layer, self.dilation
        self.inplanes = outputs
        if dilate:
            self.dilation, stride = self.dilation * stride, 1
        reshapes = stride != 1 or inputs != outputs
        shortcut = nn.Sequential(conv1x1(inputs, outputs, stride), norm(outputs)) if reshapes else None
        first = block(inputs, planes, stride, shortcut, self.groups, self.base_width, entry_dilation, norm)
        options = {"groups": self.groups, "base_width": self.base_width, "dilation": self.dilation, "norm_layer": norm}
        return nn.Sequential(first, *(block(outputs, planes, **options) for _ in range(blocks - 1)))

    def _forward_impl(self, x: Tensor) -> Tensor:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        return self.fc(ops.flatten(self.avgpool(self.layer4(self.layer3(self.layer2(self.layer1(x))))), 1))


_50, _101 = partial(ResNet, Bottleneck, [3, 4, 6, 3]), partial(ResNet, Bottleneck, [3, 4, 23, 3])
__all__ += publish(
    globals(),
    {
        "resnet18": partial(ResNet, BasicBlock, [2, 2, 2, 2]),
        "resnet34": partial(ResNet, BasicBlock, [3, 4, 6, 3]),
        "resnet50": _50,
        "resnet101": _101,
        "resnet152": partial(ResNet, Bottleneck, [3, 8, 36, 3]),
        "resnext50_32x4d": partial(_50, groups=32, width_per_group=4),
        "resnext101_32x8d": partial(_101, groups=32, width_per_group=8),
        "resnext101_64x4d": partial(_101, groups=64, width_per_group=4),
        "wide_resnet50_2": partial(_50, width_per_group=128),
        "wide_resnet101_2": partial(_101, width_per_group=128),
    },
)
