"""Inception V3."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ._api import Builder, load_into, publish
from ._utils import pooled
from .googlenet import BasicConv2d, conv, renormalised

__all__ = [
    "BasicConv2d",
    "Inception3",
    "InceptionA",
    "InceptionAux",
    "InceptionB",
    "InceptionC",
    "InceptionD",
    "InceptionE",
    "InceptionOutputs",
]

_ROW, _COLUMN = (1, 7), (7, 1)
_SHRINK = 3, 2, False


class InceptionOutputs(NamedTuple):
    logits: Tensor
    aux_logits: Tensor | None


class _Mixed(nn.Module):
    """Chains of convolutions side by side, then a pool. A step is a width and `conv`'s further arguments."""

    def __init__(self, inputs: int, pool_width: int, **chains: Sequence[tuple[Any, ...]]) -> None:
        super().__init__()
        self._chains = []
        for chain, steps in chains.items():
            names = [f"{chain}_{n + 1}" for n in range(len(steps))] if len(steps) > 1 else [chain]
            for name, before, step in zip(names, (inputs, *(step[0] for step in steps)), steps):
                setattr(self, name, conv(before, *step))
            self._chains.append(names)
        self.branch_pool = conv(inputs, pool_width) if pool_width else None

    def forward(self, x: Tensor) -> Tensor:
        outputs = [functools.reduce(lambda y, name: getattr(self, name)(y), names, x) for names in self._chains]
        pool = F.max_pool2d(x, 3, 2) if self.branch_pool is None else self.branch_pool(F.avg_pool2d(x, 3, 1, 1))
        return ops.cat([*outputs, pool], 1)


class InceptionA(_Mixed):
    def __init__(self, in_channels: int, pool_features: int) -> None:
        double = [(64, 1), (96, 3), (96, 3)]
        super().__init__(
            in_channels, pool_features, branch1x1=[(64, 1)], branch5x5=[(48, 1), (64, 5)], branch3x3dbl=double
        )


class InceptionB(_Mixed):
    def __init__(self, in_channels: int) -> None:
        super().__init__(in_channels, 0, branch3x3=[(384, *_SHRINK)], branch3x3dbl=[(64, 1), (96, 3), (96, *_SHRINK)])


class InceptionC(_Mixed):
    def __init__(self, in_channels: int, channels_7x7: int) -> None:
        single, double = (
            [*((channels_7x7, kernel) for kernel in kernels[:-1]), (192, kernels[-1])]
            for kernels in ((1, _ROW, _COLUMN), (1, _COLUMN, _ROW, _COLUMN, _ROW))
        )
        super().__init__(in_channels, 192, branch1x1=[(192, 1)], branch7x7=single, branch7x7dbl=double)


class InceptionD(_Mixed):
    def __init__(self, in_channels: int) -> None:
        wide = [(192, 1), (192, _ROW), (192, _COLUMN), (192, *_SHRINK)]
        super().__init__(in_channels, 0, branch3x3=[(192, 1), (320, *_SHRINK)], branch7x7x3=wide)


class InceptionE(nn.Module):
    def __init__(self, in_channels: int) -> None:
        super().__init__()
        self.branch1x1, self.branch3x3_1 = conv(in_channels, 320), conv(in_channels, 384)
        self.branch3x3_2a, self.branch3x3_2b = conv(384, 384, (1, 3)), conv(384, 384, (3, 1))
        self.branch3x3dbl_1, self.branch3x3dbl_2 = conv(in_channels, 448), conv(448, 384, 3)
        self.branch3x3dbl_3a, self.branch3x3dbl_3b = conv(384, 384, (1, 3)), conv(384, 384, (3, 1))
        self.branch_pool = conv(in_channels, 192)

    def forward(self, x: Tensor) -> Tensor:
        outputs, single = [self.branch1x1(x)], self.branch3x3_1(x)
        outputs += [self.branch3x3_2a(single), self.branch3x3_2b(single)]
        double = self.branch3x3dbl_2(self.branch3x3dbl_1(x))
        outputs += [self.branch3x3dbl_3a(double), self.branch3x3dbl_3b(double)]
        return ops.cat([*outputs, self.branch_pool(F.avg_pool2d(x, 3, 1, 1))], 1)


class InceptionAux(nn.Module):
    def __init__(self, in_channels: int, num_classes: int) -> None:
        super().__init__()
        self.conv0, self.conv1, self.fc = (
            conv(in_channels, 128),
            conv(128, 768, 5, same=False),
            nn.Linear(768, num_classes),
        )
        self.fc.stddev = 0.001

    def forward(self, x: Tensor) -> Tensor:
        return self.fc(pooled(self.conv1(self.conv0(F.avg_pool2d(x, 5, 3)))))


class Inception3(nn.Module):
    def __init__(
        self,
        num_classes: int = 1000,
        aux_logits: bool = True,
        transform_input: bool = False,
        *,
        init_weights: bool | None = None,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.aux_logits, self.transform_input = aux_logits, transform_input
        self.Conv2d_1a_3x3, self.Conv2d_2a_3x3 = conv(3, 32, *_SHRINK), conv(32, 32, 3, same=False)
        self.Conv2d_2b_3x3, self.maxpool1 = conv(32, 64, 3), nn.MaxPool2d(3, 2)
        self.Conv2d_3b_1x1, self.Conv2d_4a_3x3 = conv(64, 80), conv(80, 192, 3, same=False)
        self.maxpool2 = nn.MaxPool2d(3, 2)
        self.Mixed_5b, self.Mixed_5c, self.Mixed_5d = InceptionA(192, 32), InceptionA(256, 64), InceptionA(288, 64)
        self.Mixed_6a = InceptionB(288)
        self.Mixed_6b, self.Mixed_6c, self.Mixed_6d, self.Mixed_6e = (InceptionC(768, n) for n in (128, 160, 160, 192))
        self._trunk = [name for name, _ in self.named_children()]
        self.AuxLogits = InceptionAux(768, num_classes) if aux_logits else None
        self.Mixed_7a, self.Mixed_7b, self.Mixed_7c = InceptionD(768), InceptionE(1280), InceptionE(2048)
        self.avgpool, self.dropout, self.fc = (
            nn.AdaptiveAvgPool2d((1, 1)),
            nn.Dropout(dropout),
            nn.Linear(2048, num_classes),
        )
        for layer in self.modules() if init_weights is not False else ():
            if isinstance(layer, (nn.Conv2d, nn.Linear)):
                nn.init.trunc_normal_(layer.weight, std=getattr(layer, "stddev", 0.1))

    def forward(self, x: Tensor) -> Any:
        x = renormalised(x) if self.transform_input else x
        for name in self._trunk:
            x = getattr(self, name)(x)
        early = self.AuxLogits(x) if self.training and self.AuxLogits is not None else None
        x = self.fc(ops.flatten(self.dropout(self.avgpool(self.Mixed_7c(self.Mixed_7b(self.Mixed_7a(x))))), 1))
        return InceptionOutputs(x, early) if self.training and self.aux_logits else x


def _load(make: Builder, state: dict[str, Any], options: dict[str, Any]) -> Inception3:
    if not options.get("aux_logits", True):
        raise ValueError("The parameter 'aux_logits' expected value True but got False instead.")
    return load_into(make, state, {"transform_input": True, **options, "init_weights": False})


__all__ += publish(globals(), {"inception_v3": Inception3}, _load)
