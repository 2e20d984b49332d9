"""SSDlite: SSD on MobileNet V3, with separable convolutions."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from ...ops.misc import Conv2dNormActivation, Layer
from .._tasks import Start, Task, publish, stage_starts
from .._utils import initialise
from ._utils import retrieve_out_channels
from .anchor_utils import DefaultBoxGenerator
from .backbone_utils import _validate_trainable_layers, freeze_first_stages
from .ssd import SSD, Counts, PairOfHeads, SSDScoringHead, after_each, numbered

__all__ = ["SSDLiteClassificationHead", "SSDLiteFeatureExtractorMobileNet", "SSDLiteHead", "SSDLiteRegressionHead"]

_DEFAULTS = {
    "score_thresh": 0.001,
    "nms_thresh": 0.55,
    "detections_per_img": 300,
    "topk_candidates": 300,
    "image_mean": [0.5] * 3,
    "image_std": [0.5] * 3,
}


def _initialised(block: Any) -> Any:
    initialise(block, partial(nn.init.normal_, std=0.03))
    return block


def _unit(norm: Layer, inputs: int, outputs: int | None = None, stride: int = 1) -> nn.Module:
    """Pointwise if it is given outputs, and else depthwise."""
    kernel, groups = (1, 1) if outputs else (3, inputs)
    return Conv2dNormActivation(inputs, outputs or inputs, kernel, stride, None, groups, norm, nn.ReLU6)


def _separable(widths: Counts, anchors: Counts, columns: int, norm: Layer) -> nn.ModuleList:
    blocks = [
        nn.Sequential(_unit(norm, width), nn.Conv2d(width, count * columns, 1)) for width, count in zip(widths, anchors)
    ]
    return _initialised(nn.ModuleList(blocks))


class SSDLiteClassificationHead(SSDScoringHead):
    def __init__(self, in_channels: Counts, num_anchors: Counts, num_classes: int, norm_layer: Layer) -> None:
        super().__init__(_separable(in_channels, num_anchors, num_classes, norm_layer), num_classes)


class SSDLiteRegressionHead(SSDScoringHead):
    def __init__(self, in_channels: Counts, num_anchors: Counts, norm_layer: Layer) -> None:
        super().__init__(_separable(in_channels, num_anchors, 4, norm_layer), 4)


class SSDLiteHead(PairOfHeads):
    def __init__(self, in_channels: Counts, num_anchors: Counts, num_classes: int, norm_layer: Layer) -> None:
        super().__init__()
        self.classification_head = SSDLiteClassificationHead(in_channels, num_anchors, num_classes, norm_layer)
        self.regression_head = SSDLiteRegressionHead(in_channels, num_anchors, norm_layer)


class SSDLiteFeatureExtractorMobileNet(nn.Module):
    def __init__(
        self, backbone: nn.Sequential, c4_pos: int, norm_layer: Layer, width_mult: float = 1.0, min_depth: int = 16
    ) -> None:
        super().__init__()
        if backbone[c4_pos].use_res_connect:
            raise ValueError(f"block {c4_pos} has a shortcut, so a feature map cannot be taken from inside it")
        cut, unit = backbone[c4_pos].block, partial(_unit, norm_layer)
        self.features = nn.Sequential(
            nn.Sequential(*backbone[:c4_pos], cut[0]), nn.Sequential(cut[1:], *backbone[c4_pos + 1 :])
        )
        widths = [backbone[-1].out_channels, *(max(min_depth, int(each * width_mult)) for each in (512, 256, 256, 128))]
        blocks = [
            nn.Sequential(unit(inputs, width // 2), unit(width // 2, stride=2), unit(width // 2, width))
            for inputs, width in pairwise(widths)
        ]
        self.extra = _initialised(nn.ModuleList(blocks))

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        return numbered(after_each([*self.features, *self.extra], x))


def _on_mobilenet(
    start: Start,
    classes: int,
    trainable_backbone_layers: int | None = None,
    norm_layer: Layer | None = None,
    size: Any = None,
    **options: Any,
) -> SSD:
    """As in torchvision, the size is fixed whatever is passed, and the options go to the MobileNet too."""
    trainable = _validate_trainable_layers(start.is_trained, trainable_backbone_layers, 6, 6)
    norm, is_new = norm_layer or partial(nn.BatchNorm2d, eps=0.001, momentum=0.03), start.backbone_weights is None
    body = start.backbone(norm_layer=norm, reduced_tail=is_new, **options)
    features = (_initialised(body) if is_new else body).features
    freeze_first_stages(features, stage_starts(features), trainable)
    backbone = SSDLiteFeatureExtractorMobileNet(features, stage_starts(features)[-2], norm)
    anchors = DefaultBoxGenerator([[2, 3] for _ in range(6)], 0.2, 0.95)
    head = SSDLiteHead(retrieve_out_channels(backbone, (320, 320)), anchors.num_anchors_per_location(), classes, norm)
    return SSD(backbone, anchors, (320, 320), classes, head=head, **{**_DEFAULTS, **options})


__all__ += publish(globals(), {"ssdlite320_mobilenet_v3_large": Task(_on_mobilenet, "mobilenet_v3_large")})
