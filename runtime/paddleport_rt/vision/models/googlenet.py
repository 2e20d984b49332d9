"""GoogLeNet."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ._api import Builder, load_into, publish
from ._utils import initialise

__all__ = ["BasicConv2d", "GoogLeNet", "GoogLeNetOutputs", "Inception", "InceptionAux"]

# Table 1 of the paper: the widths of 1x1, 3x3 reduce, 3x3, 5x5 reduce, 5x5 and the pool's projection.
_BLOCKS = {
    "3a": (64, 96, 128, 16, 32, 32),
    "3b": (128, 128, 192, 32, 96, 64),
    "4a": (192, 96, 208, 16, 48, 64),
    "4b": (160, 112, 224, 24, 64, 64),
    "4c": (128, 128, 256, 24, 64, 64),
    "4d": (112, 144, 288, 32, 64, 64),
    "4e": (256, 160, 320, 32, 128, 128),
    "5a": (256, 160, 320, 32, 128, 128),
    "5b": (384, 192, 384, 48, 128, 128),
}


class GoogLeNetOutputs(NamedTuple):
    logits: Tensor
    aux_logits2: Tensor | None
    aux_logits1: Tensor | None


class BasicConv2d(nn.Module):
    def __init__(self, in_channels: int, out_channels: int, **kwargs: Any) -> None:
        super().__init__()
        self.conv = nn.Conv2d(in_channels, out_channels, bias=False, **kwargs)
        self.bn = nn.BatchNorm2d(out_channels, eps=0.001)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.bn(self.conv(x)), inplace=True)


def conv(inputs: int, outputs: int, kernel: Any = 1, stride: int = 1, same: bool = True) -> BasicConv2d:
    padding = (np.floor_divide(kernel, 2) * same).tolist()
    return BasicConv2d(inputs, outputs, kernel_size=kernel, stride=stride, padding=padding)


def renormalised(x: Tensor) -> Tensor:
    """From ImageNet's mean and deviation to the range -1 to 1, on which these weights were trained."""
    mean, std = (
        ops.tensor(each, dtype=x.dtype)[:, None, None] for each in ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    )
    return x * (2 * std) + (2 * mean - 1)


class Inception(nn.Module):
    def __init__(
        self, in_channels: int, ch1x1: int, ch3x3red: int, ch3x3: int, ch5x5red: int, ch5x5: int, pool_proj: int
    ) -> None:
        super().__init__()
        self.branch1 = conv(in_channels, ch1x1)
        self.branch2 = nn.Sequential(conv(in_channels, ch3x3red), conv(ch3x3red, ch3x3, 3))
        # torchvision's weights have a 3x3 kernel where the paper has 5x5.
        self.branch3 = nn.Sequential(conv(in_channels, ch5x5red), conv(ch5x5red, ch5x5, 3))
        self.branch4 = nn.Sequential(nn.MaxPool2d(3, 1, 1, ceil_mode=True), conv(in_channels, pool_proj))

    def forward(self, x: Tensor) -> Tensor:
        return ops.cat([branch(x) for branch in (self.branch1, self.branch2, self.branch3, self.branch4)], 1)


class InceptionAux(nn.Module):
    def __init__(self, in_channels: int, num_classes: int, *, dropout: float = 0.7) -> None:
        super().__init__()
        self.conv, self.fc1, self.fc2 = conv(in_channels, 128), nn.Linear(2048, 1024), nn.Linear(1024, num_classes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = ops.flatten(self.conv(F.adaptive_avg_pool2d(x, 4)), 1)
        return self.fc2(self.dropout(F.relu(self.fc1(x), inplace=True)))


class GoogLeNet(nn.Module):
    def __init__(
        self,
        num_classes: int = 1000,
        aux_logits: bool = True,
        transform_input: bool = False,
        init_weights: bool | None = None,
        *,
        dropout: float = 0.2,
        dropout_aux: float = 0.7,
    ) -> None:
        super().__init__()
        self.aux_logits, self.transform_input = aux_logits, transform_input
        pool, width = partial(nn.MaxPool2d, stride=2, ceil_mode=True), 192
        self.conv1, self.maxpool1 = conv(3, 64, 7, 2), pool(3)
        self.conv2, self.conv3, self.maxpool2 = conv(64, 64), conv(64, width, 3), pool(3)
        for name, widths in _BLOCKS.items():
            setattr(self, f"inception{name}", Inception(width, *widths))
            width = sum(widths) - widths[1] - widths[3]
            if name in ("3b", "4e"):
                setattr(self, f"maxpool{name[0]}", pool(3 if name == "3b" else 2))
        self._trunk = [name for name, _ in self.named_children()]
        self.aux1, self.aux2 = (
            InceptionAux(n, num_classes, dropout=dropout_aux) if aux_logits else None for n in (512, 528)
        )
        self.avgpool, self.dropout, self.fc = (
            nn.AdaptiveAvgPool2d((1, 1)),
            nn.Dropout(dropout),
            nn.Linear(width, num_classes),
        )
        if init_weights is not False:
            fill = partial(nn.init.trunc_normal_, std=0.01)
            initialise(self, fill, fill, zero_bias=False)

    def forward(self, x: Tensor) -> Any:
        x = renormalised(x) if self.transform_input else x
        heads, early = {"inception4a": self.aux1, "inception4d": self.aux2}, {}
        for name in self._trunk:
            x = getattr(self, name)(x)
            if self.training and (head := heads.get(name)) is not None:
                early[name] = head(x)
        x = self.fc(self.dropout(ops.flatten(self.avgpool(x), 1)))
        return (
            GoogLeNetOutputs(x, early.get("inception4d"), early.get("inception4a"))
            if self.training and self.aux_logits
            else x
        )


def _load(make: Builder, state: dict[str, Any], options: dict[str, Any]) -> GoogLeNet:
    model = load_into(make, state, {"transform_input": True, **options, "aux_logits": True, "init_weights": False})
    if not options.get("aux_logits"):
        model.aux_logits, model.aux1, model.aux2 = False, None, None
    return model


__all__ += publish(globals(), {"googlenet": GoogLeNet}, _load)
