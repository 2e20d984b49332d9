"""RetinaNet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from .... import _functions as ops
from .... import nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops import complete_box_iou_loss, distance_box_iou_loss, generalized_box_iou_loss, sigmoid_focal_loss
from ...ops._older_keys import OlderKeys
from ...ops.misc import Conv2dNormActivation, Layer
from .._tasks import Start, Task, publish
from .._utils import initialise, narrow_normal
from ._detector import Losses, PyramidDetector, by_anchor, check_kind, class_scorer, one_hot_like, width_of
from ._utils import BoxCoder, Matcher, Target, Tensors, matched, places_of, rows_of
from .anchor_utils import AnchorGenerator
from .backbone_utils import backbone_for
from .transform import GeneralizedRCNNTransform

__all__ = ["RetinaNet", "RetinaNetClassificationHead", "RetinaNetHead", "RetinaNetRegressionHead", "_default_anchorgen"]

_LOSSES_OF_CODES: dict[str, Layer] = {"l1": F.l1_loss, "smooth_l1": F.smooth_l1_loss}
_LOSSES_OF_BOXES = {"ciou": complete_box_iou_loss, "diou": distance_box_iou_loss, "giou": generalized_box_iou_loss}


class _Tower(OlderKeys):
    def __init__(self, width: int, norm_layer: Layer | None) -> None:
        super().__init__()
        self.conv = nn.Sequential(*(Conv2dNormActivation(width, width, norm_layer=norm_layer) for _ in range(4)))

    def _renamed_layers(self) -> dict[str, str]:
        return {f"conv.{2 * n}": f"conv.{n}.0" for n in range(4)}


class RetinaNetClassificationHead(_Tower):
    def __init__(
        self,
        in_channels: int,
        num_anchors: int,
        num_classes: int,
        prior_probability: float = 0.01,
        norm_layer: Layer | None = None,
    ) -> None:
        super().__init__(in_channels, norm_layer)
        initialise(self.conv, narrow_normal)
        self.cls_logits = class_scorer(in_channels, num_anchors * num_classes, prior_probability)
        self.num_classes, self.num_anchors = num_classes, num_anchors

    def compute_loss(self, targets: Sequence[Target], head_outputs: Losses, matched_idxs: Tensors) -> Tensor:
        losses = []
        for target, logits, matches in zip(targets, head_outputs["cls_logits"], matched_idxs):
            objects, certain = places_of(matches >= 0), matches != Matcher.BETWEEN_THRESHOLDS
            wanted = one_hot_like(logits, objects, rows_of(target["labels"], matches))
            losses.append(sigmoid_focal_loss(logits[certain], wanted[certain], reduction="sum") / max(len(objects), 1))
        return ops.mean(ops.stack(losses))

    def forward(self, x: Tensors) -> Tensor:
        return by_anchor([self.cls_logits(self.conv(each)) for each in x], self.num_classes)


class RetinaNetRegressionHead(_Tower):
    def __init__(self, in_channels: int, num_anchors: int, norm_layer: Layer | None = None) -> None:
        super().__init__(in_channels, norm_layer)
        self.bbox_reg = nn.Conv2d(in_channels, num_anchors * 4, 3, padding=1)
        for part in (self.bbox_reg, self.conv):
            initialise(part, narrow_normal)
        self.box_coder, self._loss_type = BoxCoder((1.0,) * 4), "l1"

    def _loss(self, codes: Tensor, anchors: Tensor, boxes: Tensor) -> Tensor:
        if self._loss_type in _LOSSES_OF_CODES:
            return _LOSSES_OF_CODES[self._loss_type](
                codes, self.box_coder.encode_single(boxes, anchors), reduction="sum"
            )
        return _LOSSES_OF_BOXES[self._loss_type](self.box_coder.decode_single(codes, anchors), boxes, "sum")

    def compute_loss(
        self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors, matched_idxs: Tensors
    ) -> Tensor:
        losses = []
        for target, codes, starts, matches in zip(targets, head_outputs["bbox_regression"], anchors, matched_idxs):
            objects = places_of(matches >= 0)
            losses.append(
                self._loss(codes[objects], starts[objects], target["boxes"][matches[objects]]) / max(len(objects), 1)
            )
        return ops.mean(ops.stack(losses))

    def forward(self, x: Tensors) -> Tensor:
        return by_anchor([self.bbox_reg(self.conv(each)) for each in x], 4)


class RetinaNetHead(nn.Module):
    def __init__(self, in_channels: int, num_anchors: int, num_classes: int, norm_layer: Layer | None = None) -> None:
        super().__init__()
        self.classification_head = RetinaNetClassificationHead(
            in_channels, num_anchors, num_classes, norm_layer=norm_layer
        )
        self.regression_head = RetinaNetRegressionHead(in_channels, num_anchors, norm_layer)

    def compute_loss(
        self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors, matched_idxs: Tensors
    ) -> Losses:
        return {
            "classification": self.classification_head.compute_loss(targets, head_outputs, matched_idxs),
            "bbox_regression": self.regression_head.compute_loss(targets, head_outputs, anchors, matched_idxs),
        }

    def forward(self, x: Tensors) -> dict[str, Tensor]:
        return {"cls_logits": self.classification_head(x), "bbox_regression": self.regression_head(x)}


def _default_anchorgen() -> AnchorGenerator:
    """Three sizes to the octave."""
    sizes = tuple(tuple(int(2 ** (step / 3) * (32 << level)) for step in range(3)) for level in range(5))
    return AnchorGenerator(sizes, (0.5, 1.0, 2.0))


class RetinaNet(PyramidDetector):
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
        proposal_matcher: Matcher | None = None,
        score_thresh: float = 0.05,
        nms_thresh: float = 0.5,
        detections_per_img: int = 300,
        fg_iou_thresh: float = 0.5,
        bg_iou_thresh: float = 0.4,
        topk_candidates: int = 1000,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        check_kind("anchor_generator", anchor_generator, AnchorGenerator)
        self.backbone, self.anchor_generator = backbone, anchor_generator or _default_anchorgen()
        width, count = width_of(backbone), self.anchor_generator.num_anchors_per_location()[0]
        self.head = RetinaNetHead(width, count, num_classes) if head is None else head
        self.proposal_matcher = proposal_matcher or Matcher(
            fg_iou_thresh, bg_iou_thresh, allow_low_quality_matches=True
        )
        self.box_coder = BoxCoder((1.0,) * 4)
        self.transform = GeneralizedRCNNTransform(min_size, max_size, image_mean, image_std, **kwargs)
        self._keep_limits(score_thresh, nms_thresh, detections_per_img, topk_candidates)

    def compute_loss(self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors) -> Losses:
        matches = [matched(self.proposal_matcher, target["boxes"], each) for target, each in zip(targets, anchors)]
        return self.head.compute_loss(targets, head_outputs, anchors, matches)

    def _losses(self, targets: Any, outputs: Losses, anchors: Tensors, counts: list[int]) -> Losses:
        return self.compute_loss(targets, outputs, anchors)

    def _scores(self, outputs: Losses) -> Tensor:
        return ops.sigmoid(outputs["cls_logits"])

    def _decode(self, codes: Tensor, anchors: Tensor) -> Tensor:
        return self.box_coder.decode_single(codes, anchors)


def _first_version(
    start: Start, classes: int, trainable_backbone_layers: int | None = None, **options: Any
) -> RetinaNet:
    return RetinaNet(backbone_for(start, trainable_backbone_layers, p6_inputs=256), classes, **options)


def _second_version(
    start: Start, classes: int, trainable_backbone_layers: int | None = None, **options: Any
) -> RetinaNet:
    backbone = backbone_for(start, trainable_backbone_layers, v2=True, p6_inputs=2048)
    head = RetinaNetHead(256, 9, classes, partial(nn.GroupNorm, 32))
    head.regression_head._loss_type = "giou"
    return RetinaNet(backbone, classes, anchor_generator=_default_anchorgen(), head=head, **options)


__all__ += publish(
    globals(),
    {
        "retinanet_resnet50_fpn": Task(_first_version, "resnet50"),
        "retinanet_resnet50_fpn_v2": Task(_second_version, "resnet50", starts_untrained=True),
    },
)
