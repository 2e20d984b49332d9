"""Lite R-ASPP, from the paper on MobileNet V3."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from .._tasks import Start, Task, publish
from ._utils import dilated_backbone, resized_like, unit

__all__ = ["LRASPP", "LRASPPHead"]


class LRASPPHead(nn.Module):
    def __init__(self, low_channels: int, high_channels: int, num_classes: int, inter_channels: int) -> None:
        super().__init__()
        self.cbr = nn.Sequential(*unit(high_channels, inter_channels, 1))
        gate = nn.Conv2d(high_channels, inter_channels, 1, bias=False)
        self.scale = nn.Sequential(nn.AdaptiveAvgPool2d(1), gate, nn.Sigmoid())
        self.low_classifier = nn.Conv2d(low_channels, num_classes, 1)
        self.high_classifier = nn.Conv2d(inter_channels, num_classes, 1)

    def forward(self, input: dict[str, Tensor]) -> Tensor:
        gated = resized_like(self.cbr(input["high"]) * self.scale(input["high"]), input["low"])
        return self.low_classifier(input["low"]) + self.high_classifier(gated)


class LRASPP(nn.Module):
    def __init__(
        self, backbone: nn.Module, low_channels: int, high_channels: int, num_classes: int, inter_channels: int = 128
    ) -> None:
        super().__init__()
        self.backbone, self.classifier = backbone, LRASPPHead(low_channels, high_channels, num_classes, inter_channels)

    def forward(self, input: Tensor) -> dict[str, Tensor]:
        return OrderedDict(out=resized_like(self.classifier(self.backbone(input)), input))


def _lraspp(start: Start, classes: int, aux_loss: bool = False, **_: Any) -> LRASPP:
    if aux_loss:
        raise NotImplementedError("LR-ASPP has no auxiliary head")
    return LRASPP(*dilated_backbone(start, "low", "high"), classes)


__all__ += publish(globals(), {"lraspp_mobilenet_v3_large": Task(_lraspp, "mobilenet_v3_large")})
