"""DeepLab V3, whose head is atrous spatial pyramid pooling (ASPP)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from .... import _functions as ops
from .... import nn
from ...._core.dtypes import Tensor
from .._tasks import Task, publish
from ._utils import _SimpleSegmentationModel, resized_like, unit
from .fcn import FCNHead, with_fcn_aux

__all__ = ["ASPP", "ASPPConv", "ASPPPooling", "DeepLabHead", "DeepLabV3", "FCNHead"]


class DeepLabV3(_SimpleSegmentationModel):
    pass


class ASPPConv(nn.Sequential):
    def __init__(self, in_channels: int, out_channels: int, dilation: int) -> None:
        super().__init__(*unit(in_channels, out_channels, 3, dilation))


class ASPPPooling(nn.Sequential):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(nn.AdaptiveAvgPool2d(1), *unit(in_channels, out_channels, 1))

    def forward(self, x: Tensor) -> Tensor:
        return resized_like(super().forward(x), x)


class ASPP(nn.Module):
    def __init__(self, in_channels: int, atrous_rates: Sequence[int], out_channels: int = 256) -> None:
        super().__init__()
        widths = in_channels, out_channels
        branches = [nn.Sequential(*unit(*widths, 1)), *(ASPPConv(*widths, rate) for rate in atrous_rates)]
        self.convs = nn.ModuleList([*branches, ASPPPooling(*widths)])
        self.project = nn.Sequential(*unit(len(self.convs) * out_channels, out_channels, 1), nn.Dropout(0.5))

    def forward(self, x: Tensor) -> Tensor:
        return self.project(ops.cat([branch(x) for branch in self.convs], 1))


class DeepLabHead(nn.Sequential):
    def __init__(self, in_channels: int, num_classes: int, atrous_rates: Sequence[int] = (12, 24, 36)) -> None:
        super().__init__(ASPP(in_channels, atrous_rates), *unit(256, 256, 3), nn.Conv2d(256, num_classes, 1))


__all__ += publish(
    globals(),
    {
        f"deeplabv3_{name}": Task(partial(with_fcn_aux, DeepLabV3, DeepLabHead), name)
        for name in ("resnet50", "resnet101", "mobilenet_v3_large")
    },
)
