"""Keypoint R-CNN."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from .._api import agreed
from .._tasks import Start, Task, publish
from .._utils import by_fan_out, initialise
from ._detector import width_of
from .faster_rcnn import FasterRCNN, first_version, region_pool
from .roi_heads import Part

__all__ = ["KeypointRCNN", "KeypointRCNNHeads", "KeypointRCNNPredictor"]

_COCO_KEYPOINTS = 17


class KeypointRCNNHeads(nn.Sequential):
    def __init__(self, in_channels: int, layers: Sequence[int]) -> None:
        super().__init__()
        for inputs, outputs in pairwise([in_channels, *layers]):
            self.extend([nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU(inplace=True)])
        initialise(self, by_fan_out)


class KeypointRCNNPredictor(nn.Module):
    def __init__(self, in_channels: int, num_keypoints: int) -> None:
        super().__init__()
        self.kps_score_lowres = nn.ConvTranspose2d(in_channels, num_keypoints, 4, 2, 1)
        by_fan_out(self.kps_score_lowres.weight)
        nn.init.zeros_(self.kps_score_lowres.bias)
        self.up_scale, self.out_channels = 2, num_keypoints

    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(
            self.kps_score_lowres(x), scale_factor=float(self.up_scale), mode="bilinear", align_corners=False
        )


class KeypointRCNN(FasterRCNN):
    def __init__(
        self,
        backbone: nn.Module,
        num_classes: int | None = None,
        min_size: Any = None,
        *args: Any,
        keypoint_roi_pool: Part = None,
        keypoint_head: Part = None,
        keypoint_predictor: Part = None,
        num_keypoints: int | None = None,
        **kwargs: Any,
    ) -> None:
        if num_keypoints is not None and keypoint_predictor is not None:
            raise ValueError("with a keypoint_predictor, leave out num_keypoints")
        count = _COCO_KEYPOINTS if num_keypoints is None else num_keypoints
        branch = (
            region_pool("keypoint_roi_pool", keypoint_roi_pool, 14),
            KeypointRCNNHeads(width_of(backbone), [512] * 8) if keypoint_head is None else keypoint_head,
            KeypointRCNNPredictor(512, count) if keypoint_predictor is None else keypoint_predictor,
        )
        super().__init__(
            backbone, num_classes, tuple(range(640, 801, 32)) if min_size is None else min_size, *args, **kwargs
        )
        self.roi_heads.keypoint_roi_pool, self.roi_heads.keypoint_head, self.roi_heads.keypoint_predictor = branch


def _on_resnet(start: Start, classes: int, num_keypoints: int | None = None, **options: Any) -> KeypointRCNN:
    count = agreed("num_keypoints", num_keypoints, _COCO_KEYPOINTS) if start.has_weights else num_keypoints
    return first_version(KeypointRCNN, start, classes, num_keypoints=count, **options)


__all__ += publish(globals(), {"keypointrcnn_resnet50_fpn": Task(_on_resnet, "resnet50")})
