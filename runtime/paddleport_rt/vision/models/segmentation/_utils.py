"""What the segmentation models share."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from .._tasks import Start, stage_starts
from .._utils import IntermediateLayerGetter

__all__ = ["_SimpleSegmentationModel"]


def resized_like(x: Tensor, other: Tensor) -> Tensor:
    return F.interpolate(x, other.shape[-2:], mode="bilinear", align_corners=False)


def unit(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> list[nn.Module]:
    conv = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2 * dilation, dilation=dilation, bias=False)
    return [conv, nn.BatchNorm2d(outputs), nn.ReLU()]


def dilated_backbone(start: Start, middle: str | None, last: str) -> tuple[IntermediateLayerGetter, int, int]:
    """It gives a middle layer and the last one under these names. Also returns their widths."""
    if start.name.startswith("resnet"):
        body = start.backbone(replace_stride_with_dilation=[False, True, True])
        widths: dict[Any, int] = {"layer3": 1024, "layer4": 2048}
    else:
        body = start.backbone(dilated=True).features
        widths = {n: body[n].out_channels for n in stage_starts(body)[-4::3]}
    names = {str(layer): name for layer, name in zip(widths, (middle, last)) if name}
    middle_width, last_width = widths.values()
    return IntermediateLayerGetter(body, names), middle_width, last_width


class _SimpleSegmentationModel(nn.Module):
    def __init__(self, backbone: nn.Module, classifier: nn.Module, aux_classifier: nn.Module | None = None) -> None:
        super().__init__()
        self.backbone, self.classifier, self.aux_classifier = backbone, classifier, aux_classifier

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        features, heads = self.backbone(x), {"out": self.classifier, "aux": self.aux_classifier}
        return OrderedDict(
            (name, resized_like(head(features[name]), x)) for name, head in heads.items() if head is not None
        )
