"""DenseNet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ...utils.checkpoint import checkpoint
from ._api import Builder, load_into, publish
from ._utils import initialise, named, pooled

__all__ = ["DenseNet", "_DenseBlock", "_DenseLayer", "_Transition"]


class _DenseLayer(nn.Module):
    def __init__(
        self, num_input_features: int, growth_rate: int, bn_size: int, drop_rate: float, memory_efficient: bool = False
    ) -> None:
        super().__init__()
        inputs, width = num_input_features, bn_size * growth_rate
        self.norm1, self.relu1 = nn.BatchNorm2d(inputs), nn.ReLU(inplace=True)
        self.conv1 = nn.Conv2d(inputs, width, 1, bias=False)
        self.norm2, self.relu2 = nn.BatchNorm2d(width), nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(width, growth_rate, 3, padding=1, bias=False)
        self.drop_rate, self.memory_efficient = float(drop_rate), memory_efficient

    def _squeeze(self, *earlier: Tensor) -> Tensor:
        return self.conv1(self.relu1(self.norm1(ops.cat(earlier, 1))))

    def forward(self, input: Any) -> Tensor:
        earlier = [input] if ops.is_tensor(input) else input
        if self.memory_efficient and any(each.requires_grad for each in earlier):
            x = checkpoint(self._squeeze, *earlier, use_reentrant=False)
        else:
            x = self._squeeze(*earlier)
        return F.dropout(self.conv2(self.relu2(self.norm2(x))), self.drop_rate, self.training)


class _DenseBlock(nn.ModuleDict):
    def __init__(
        self,
        num_layers: int,
        num_input_features: int,
        bn_size: int,
        growth_rate: int,
        drop_rate: float,
        memory_efficient: bool = False,
    ) -> None:
        super().__init__()
        for n in range(num_layers):
            inputs = num_input_features + n * growth_rate
            self[f"denselayer{n + 1}"] = _DenseLayer(inputs, growth_rate, bn_size, drop_rate, memory_efficient)

    def forward(self, init_features: Tensor) -> Tensor:
        features = [init_features]
        for layer in self.values():
            features.append(layer(features))
        return ops.cat(features, 1)


class _Transition(nn.Sequential):
    def __init__(self, num_input_features: int, num_output_features: int) -> None:
        super().__init__()
        self.norm, self.relu = nn.BatchNorm2d(num_input_features), nn.ReLU(inplace=True)
        self.conv, self.pool = nn.Conv2d(num_input_features, num_output_features, 1, bias=False), nn.AvgPool2d(2, 2)


class DenseNet(nn.Module):
    def __init__(
        self,
        growth_rate: int = 32,
        block_config: Sequence[int] = (6, 12, 24, 16),
        num_init_features: int = 64,
        bn_size: int = 4,
        drop_rate: float = 0,
        num_classes: int = 1000,
        memory_efficient: bool = False,
    ) -> None:
        super().__init__()
        width = num_init_features
        stem, norm = nn.Conv2d(3, width, 7, 2, 3, bias=False), nn.BatchNorm2d(width)
        self.features = named(conv0=stem, norm0=norm, relu0=nn.ReLU(inplace=True), pool0=nn.MaxPool2d(3, 2, 1))
        add = self.features.add_module
        for n, depth in enumerate(block_config, 1):
            add(f"denseblock{n}", _DenseBlock(depth, width, bn_size, growth_rate, drop_rate, memory_efficient))
            width += depth * growth_rate
            if n < len(block_config):
                add(f"transition{n}", _Transition(width, width // 2))
                width //= 2
        add("norm5", nn.BatchNorm2d(width))
        self.classifier = nn.Linear(width, num_classes)
        initialise(self, nn.init.kaiming_normal_, lambda weight: None)

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(pooled(F.relu(self.features(x), inplace=True)))


def _load(make: Builder, state: dict[str, Any], options: dict[str, Any]) -> DenseNet:
    """The published files spell `norm1` as `norm.1`."""
    renamed = {re.sub(r"(denselayer\d+\.(?:norm|conv))\.([12])", r"\1\2", key): value for key, value in state.items()}
    return load_into(make, renamed, options)


__all__ += publish(
    globals(),
    {
        "densenet121": partial(DenseNet, 32, (6, 12, 24, 16), 64),
        "densenet161": partial(DenseNet, 48, (6, 12, 36, 24), 96),
        "densenet169": partial(DenseNet, 32, (6, 12, 32, 32), 64),
        "densenet201": partial(DenseNet, 32, (6, 12, 48, 32), 64),
    },
    _load,
)
