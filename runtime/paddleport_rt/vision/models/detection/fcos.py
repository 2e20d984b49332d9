"""FCOS. Its anchors only stand for the points of the feature maps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops import box_area, generalized_box_iou_loss, sigmoid_focal_loss
from ...ops.misc import Layer
from .._tasks import Start, Task, publish
from .._utils import initialise, narrow_normal
from ._detector import Losses, PyramidDetector, by_anchor, check_kind, class_scorer, one_hot_like, width_of
from ._utils import BoxLinearCoder, Target, Tensors, centres_and_sides, no_matches, places_of, rows_of
from .anchor_utils import AnchorGenerator
from .backbone_utils import backbone_for
from .transform import GeneralizedRCNNTransform

__all__ = ["FCOS", "FCOSClassificationHead", "FCOSHead", "FCOSRegressionHead"]


def _tower(width: int, depth: int, norm_layer: Layer | None) -> nn.Sequential:
    layers, norm = nn.Sequential(), norm_layer or partial(nn.GroupNorm, 32)
    for _ in range(depth):
        layers.extend([nn.Conv2d(width, width, 3, padding=1), norm(width), nn.ReLU()])
    return layers


class FCOSClassificationHead(nn.Module):
    def __init__(
        self,
        in_channels: int,
        num_anchors: int,
        num_classes: int,
        num_convs: int = 4,
        prior_probability: float = 0.01,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        self.num_classes, self.num_anchors = num_classes, num_anchors
        self.conv = _tower(in_channels, num_convs, norm_layer)
        initialise(self.conv, narrow_normal)
        self.cls_logits = class_scorer(in_channels, num_anchors * num_classes, prior_probability)

    def forward(self, x: Tensors) -> Tensor:
        return by_anchor([self.cls_logits(self.conv(each)) for each in x], self.num_classes)


class FCOSRegressionHead(nn.Module):
    def __init__(self, in_channels: int, num_anchors: int, num_convs: int = 4, norm_layer: Layer | None = None) -> None:
        super().__init__()
        self.conv = _tower(in_channels, num_convs, norm_layer)
        self.bbox_reg, self.bbox_ctrness = (nn.Conv2d(in_channels, num_anchors * each, 3, padding=1) for each in (4, 1))
        for part in (self.bbox_reg, self.bbox_ctrness, self.conv):
            initialise(part, narrow_normal)

    def forward(self, x: Tensors) -> tuple[Tensor, Tensor]:
        hidden = [self.conv(each) for each in x]
        codes, centredness = ([layer(each) for each in hidden] for layer in (self.bbox_reg, self.bbox_ctrness))
        return F.relu(by_anchor(codes, 4)), by_anchor(centredness, 1)


class FCOSHead(nn.Module):
    def __init__(self, in_channels: int, num_anchors: int, num_classes: int, num_convs: int = 4) -> None:
        super().__init__()
        self.box_coder = BoxLinearCoder()
        self.classification_head = FCOSClassificationHead(in_channels, num_anchors, num_classes, num_convs)
        self.regression_head = FCOSRegressionHead(in_channels, num_anchors, num_convs)

    def compute_loss(
        self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors, matched_idxs: Tensors
    ) -> Losses:
        outputs = {name: ops.flatten(each, 0, 1) for name, each in head_outputs.items()}
        labels, boxes = (
            ops.cat([rows_of(target[key], each) for target, each in zip(targets, matched_idxs)])
            for key in ("labels", "boxes")
        )
        objects = places_of((ops.cat(matched_idxs) >= 0) & (labels >= 0))
        starts, boxes, logits = ops.cat(anchors)[objects], boxes[objects], outputs["cls_logits"]
        before, after = ops.split(self.box_coder.encode(starts, boxes), 2, 1)
        balance = ops.minimum(before, after) / ops.maximum(before, after)
        centredness = ops.sqrt(balance[:, 0] * balance[:, 1])
        predicted = self.box_coder.decode(outputs["bbox_regression"][objects], starts)
        losses = {
            "classification": sigmoid_focal_loss(logits, one_hot_like(logits, objects, labels), reduction="sum"),
            "bbox_regression": generalized_box_iou_loss(predicted, boxes, "sum"),
            "bbox_ctrness": F.binary_cross_entropy_with_logits(
                outputs["bbox_ctrness"][objects, 0], centredness, reduction="sum"
            ),
        }
        return {name: loss / max(len(objects), 1) for name, loss in losses.items()}

    def forward(self, x: Tensors) -> dict[str, Tensor]:
        logits, (codes, centredness) = self.classification_head(x), self.regression_head(x)
        return {"cls_logits": logits, "bbox_regression": codes, "bbox_ctrness": centredness}


class FCOS(PyramidDetector):
    def __init__(
        self,
        backbone: nn.Module,
        num_classes: int,
        min_size: Any = 800,
        max_size: int = 1333,
        image_mean: Sequence[float] | None = None,
        image_std: Sequence[float] | None = None,
        anchor_generator: AnchorGenerator | None = None,
        head: nn.Module | None = None,
        center_sampling_radius: float = 1.5,
        score_thresh: float = 0.2,
        nms_thresh: float = 0.6,
        detections_per_img: int = 100,
        topk_candidates: int = 1000,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        check_kind("anchor_generator", anchor_generator, AnchorGenerator)
        self.backbone, self.anchor_generator = (
            backbone,
            anchor_generator or AnchorGenerator((8, 16, 32, 64, 128), (1.0,)),
        )
        width, count = width_of(backbone), self.anchor_generator.num_anchors_per_location()[0]
        if count != 1:
            raise ValueError(f"FCOS has one anchor at each point, not {count}")
        self.head = FCOSHead(width, count, num_classes) if head is None else head
        self.box_coder, self.center_sampling_radius = BoxLinearCoder(), center_sampling_radius
        self.transform = GeneralizedRCNNTransform(min_size, max_size, image_mean, image_std, **kwargs)
        self._keep_limits(score_thresh, nms_thresh, detections_per_img, topk_candidates)

    def _matched(self, boxes: Tensor, anchors: Tensor, counts: list[int]) -> Tensor:
        """For each point: the smallest box that holds it near its centre, and that suits its level."""
        if 0 in boxes.shape:
            return no_matches(anchors)
        points, sides = centres_and_sides(anchors[:, None])
        stride, number = sides[..., 0], ops.arange(len(anchors), device=anchors.device)[:, None]
        is_central = (
            ops.amax(ops.abs(points - (boxes[:, :2] + boxes[:, 2:]) / 2), 2) < self.center_sampling_radius * stride
        )
        nearest, farthest = ops.aminmax(BoxLinearCoder(False).encode(anchors[:, None], boxes), dim=2)
        least = ops.masked_fill(4 * stride, number < counts[0], 0)
        most = ops.masked_fill(8 * stride, number >= len(anchors) - counts[-1], math.inf)
        fits = is_central & (nearest > 0) & (farthest > least) & (farthest < most)
        # At this size float32 counts in eights, so boxes of nearly one area tie, as they do in torchvision.
        merit, rows = ops.max(method.to(fits, paddle.float32) * (1e8 - box_area(boxes)), 1)
        return ops.masked_fill(rows, merit < 1e-5, -1)

    def compute_loss(
        self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors, num_anchors_per_level: list[int]
    ) -> Losses:
        matches = [
            self._matched(target["boxes"], each, num_anchors_per_level) for target, each in zip(targets, anchors)
        ]
        return self.head.compute_loss(targets, head_outputs, anchors, matches)

    def _losses(self, targets: Any, outputs: Losses, anchors: Tensors, counts: list[int]) -> Losses:
        return self.compute_loss(targets, outputs, anchors, counts)

    def _scores(self, outputs: Losses) -> Tensor:
        return ops.sqrt(ops.sigmoid(outputs["cls_logits"]) * ops.sigmoid(outputs["bbox_ctrness"]))

    def _decode(self, codes: Tensor, anchors: Tensor) -> Tensor:
        return self.box_coder.decode(codes, anchors)


def _on_resnet(start: Start, classes: int, trainable_backbone_layers: int | None = None, **options: Any) -> FCOS:
    return FCOS(backbone_for(start, trainable_backbone_layers, p6_inputs=256), classes, **options)


__all__ += publish(globals(), {"fcos_resnet50_fpn": Task(_on_resnet, "resnet50")})
