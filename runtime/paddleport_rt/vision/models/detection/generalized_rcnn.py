"""Detectors of two stages: one proposes regions, and the other looks at each."""

from __future__ import annotations

from typing import Any

from .... import nn
from ...._core.dtypes import Tensor
from ._detector import Detector, Losses
from ._utils import Target
from .image_list import ImageList

__all__ = ["GeneralizedRCNN"]


class GeneralizedRCNN(Detector):
    def __init__(self, backbone: nn.Module, rpn: nn.Module, roi_heads: nn.Module, transform: nn.Module) -> None:
        super().__init__()
        self.transform, self.backbone, self.rpn, self.roi_heads = transform, backbone, rpn, roi_heads

    def _detect(self, images: ImageList, features: dict[str, Tensor], targets: Any) -> tuple[Losses, list[Target]]:
        proposals, first_losses = self.rpn(images, features, targets)
        detections, second_losses = self.roi_heads(features, proposals, images.image_sizes, targets)
        return {**second_losses, **first_losses}, detections
