"""Mask R-CNN."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from .... import nn
from ...ops._older_keys import OlderKeys
from ...ops.misc import Conv2dNormActivation, Layer
from .._tasks import Task, publish
from .._utils import by_fan_out, initialise
from ._detector import width_of
from .faster_rcnn import FasterRCNN, first_version, region_pool, second_version
from .roi_heads import Part

__all__ = ["MaskRCNN", "MaskRCNNHeads", "MaskRCNNPredictor"]


class MaskRCNNHeads(OlderKeys, nn.Sequential):
    def __init__(self, in_channels: int, layers: Sequence[int], dilation: int, norm_layer: Layer | None = None) -> None:
        unit = partial(Conv2dNormActivation, dilation=dilation, norm_layer=norm_layer)
        super().__init__(*(unit(*each) for each in pairwise([in_channels, *layers])))
        initialise(self, by_fan_out)

    def _renamed_layers(self) -> dict[str, str]:
        return {f"mask_fcn{n + 1}": f"{n}.0" for n in range(len(self))}


class MaskRCNNPredictor(nn.Sequential):
    def __init__(self, in_channels: int, dim_reduced: int, num_classes: int) -> None:
        enlarging, scoring = nn.ConvTranspose2d(in_channels, dim_reduced, 2, 2), nn.Conv2d(dim_reduced, num_classes, 1)
        super().__init__(OrderedDict(conv5_mask=enlarging, relu=nn.ReLU(inplace=True), mask_fcn_logits=scoring))
        for layer in (enlarging, scoring):
            by_fan_out(layer.weight)


class MaskRCNN(FasterRCNN):
    def __init__(
        self,
        backbone: nn.Module,
        num_classes: Any = None,
        *args: Any,
        mask_roi_pool: Part = None,
        mask_head: Part = None,
        mask_predictor: Part = None,
        **kwargs: Any,
    ) -> None:
        if (num_classes is None) == (mask_predictor is None):
            raise ValueError("pass either num_classes or a mask_predictor")
        branch = (
            region_pool("mask_roi_pool", mask_roi_pool, 14),
            MaskRCNNHeads(width_of(backbone), [256] * 4, 1) if mask_head is None else mask_head,
            MaskRCNNPredictor(256, 256, num_classes) if mask_predictor is None else mask_predictor,
        )
        super().__init__(backbone, num_classes, *args, **kwargs)
        self.roi_heads.mask_roi_pool, self.roi_heads.mask_head, self.roi_heads.mask_predictor = branch


def _with_normed_head(*args: Any, **options: Any) -> MaskRCNN:
    return MaskRCNN(*args, mask_head=MaskRCNNHeads(256, [256] * 4, 1, nn.BatchNorm2d), **options)


__all__ += publish(
    globals(),
    {
        "maskrcnn_resnet50_fpn": Task(partial(first_version, MaskRCNN), "resnet50"),
        "maskrcnn_resnet50_fpn_v2": Task(partial(second_version, _with_normed_head), "resnet50", starts_untrained=True),
    },
)
