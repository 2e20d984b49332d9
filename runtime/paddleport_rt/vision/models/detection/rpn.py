"""The region proposal network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops._older_keys import OlderKeys
from ...ops.boxes import batched_nms, box_iou, clip_boxes_to_image, remove_small_boxes
from ...ops.misc import Conv2dNormActivation
from .._utils import initialise, narrow_normal
from ._detector import Losses, Sizes, by_anchor
from ._utils import BalancedPositiveNegativeSampler, BoxCoder, Matcher, Target, Tensors, matched, places_of, rows_of
from .anchor_utils import AnchorGenerator
from .image_list import ImageList

__all__ = ["AnchorGenerator", "RPNHead", "RegionProposalNetwork", "concat_box_prediction_layers"]

Lists = tuple[list[Tensor], list[Tensor]]


class RPNHead(OlderKeys):
    def __init__(self, in_channels: int, num_anchors: int, conv_depth: int = 1) -> None:
        super().__init__()
        self.conv = nn.Sequential(
            *(Conv2dNormActivation(in_channels, in_channels, norm_layer=None) for _ in range(conv_depth))
        )
        self.cls_logits, self.bbox_pred = (nn.Conv2d(in_channels, num_anchors * each, 1) for each in (1, 4))
        initialise(self, narrow_normal)

    def _renamed_layers(self) -> dict[str, str]:
        return {"conv": "conv.0.0"}

    def forward(self, x: Tensors) -> Lists:
        hidden = [self.conv(each) for each in x]
        return [self.cls_logits(each) for each in hidden], [self.bbox_pred(each) for each in hidden]


def concat_box_prediction_layers(box_cls: Tensors, box_regression: Tensors) -> tuple[Tensor, Tensor]:
    classes = box_cls[0].shape[1] // (box_regression[0].shape[1] // 4)
    return ops.flatten(by_anchor(box_cls, classes), 0, 1), ops.flatten(by_anchor(box_regression, 4), 0, 1)


class RegionProposalNetwork(nn.Module):
    def __init__(
        self,
        anchor_generator: AnchorGenerator,
        head: nn.Module,
        fg_iou_thresh: float,
        bg_iou_thresh: float,
        batch_size_per_image: int,
        positive_fraction: float,
        pre_nms_top_n: dict[str, int],
        post_nms_top_n: dict[str, int],
        nms_thresh: float,
        score_thresh: float = 0.0,
    ) -> None:
        super().__init__()
        self.anchor_generator, self.head = anchor_generator, head
        self.box_coder, self.box_similarity = BoxCoder((1.0,) * 4), box_iou
        self.proposal_matcher = Matcher(fg_iou_thresh, bg_iou_thresh, allow_low_quality_matches=True)
        self.fg_bg_sampler = BalancedPositiveNegativeSampler(batch_size_per_image, positive_fraction)
        self._pre_nms_top_n, self._post_nms_top_n = pre_nms_top_n, post_nms_top_n
        self.nms_thresh, self.score_thresh, self.min_size = nms_thresh, score_thresh, 1e-3

    def pre_nms_top_n(self) -> int:
        return self._pre_nms_top_n["training" if self.training else "testing"]

    def post_nms_top_n(self) -> int:
        return self._post_nms_top_n["training" if self.training else "testing"]

    def assign_targets_to_anchors(self, anchors: Tensors, targets: Sequence[Target]) -> Lists:
        """An anchor's label is 1 for an object, 0 for background and -1 where it is in doubt."""
        labels, boxes = [], []
        for starts, target in zip(anchors, targets):
            matches = matched(self.proposal_matcher, target["boxes"], starts, self.box_similarity)
            labels.append(
                ops.masked_fill(method.to(matches >= 0, paddle.float32), matches == Matcher.BETWEEN_THRESHOLDS, -1)
            )
            boxes.append(rows_of(target["boxes"], matches))
        return labels, boxes

    def filter_proposals(
        self, proposals: Tensor, objectness: Tensor, image_shapes: Sizes, num_anchors_per_level: list[int]
    ) -> Lists:
        logits, best, offset = ops.reshape(objectness.detach(), (len(proposals), -1)), [], 0
        for count in num_anchors_per_level:
            best.append(ops.topk(logits[:, offset : offset + count], min(count, self.pre_nms_top_n())).indices + offset)
            offset += count
        levels = ops.cat([ops.full_like(each[0], level) for level, each in enumerate(best)])
        found: Lists = [], []
        for n, (places, size) in enumerate(zip(ops.cat(best, 1), image_shapes)):
            boxes, scores = clip_boxes_to_image(proposals[n][places], size), ops.sigmoid(logits[n][places])
            kept = remove_small_boxes(boxes, self.min_size)
            kept = kept[scores[kept] >= self.score_thresh]
            kept = kept[batched_nms(boxes[kept], scores[kept], levels[kept], self.nms_thresh)[: self.post_nms_top_n()]]
            found[0].append(boxes[kept])
            found[1].append(scores[kept])
        return found

    def compute_loss(
        self, objectness: Tensor, pred_bbox_deltas: Tensor, labels: Tensors, regression_targets: Tensors
    ) -> tuple[Tensor, Tensor]:
        positive, negative = (places_of(ops.cat(each)) for each in self.fg_bg_sampler(labels))
        both, codes = ops.cat([positive, negative]), ops.cat(regression_targets)[positive]
        return (
            F.binary_cross_entropy_with_logits(ops.flatten(objectness)[both], ops.cat(labels)[both]),
            F.smooth_l1_loss(pred_bbox_deltas[positive], codes, beta=1 / 9, reduction="sum") / len(both),
        )

    def forward(
        self, images: ImageList, features: dict[str, Tensor], targets: Any = None
    ) -> tuple[list[Tensor], Losses]:
        maps = list(features.values())
        (logits, codes), anchors = self.head(maps), self.anchor_generator(images, maps)
        counts = [each.shape[1] * each.shape[2] * each.shape[3] for each in logits]
        logits, codes = concat_box_prediction_layers(logits, codes)
        proposals = ops.reshape(self.box_coder.decode(codes.detach(), anchors), (len(anchors), -1, 4))
        boxes, _ = self.filter_proposals(proposals, logits, images.image_sizes, counts)
        if not self.training:
            return boxes, {}
        if targets is None:
            raise ValueError("a region proposal network in training mode needs targets")
        labels, true_boxes = self.assign_targets_to_anchors(anchors, targets)
        losses = self.compute_loss(logits, codes, labels, self.box_coder.encode(true_boxes, anchors))
        return boxes, dict(zip(("loss_objectness", "loss_rpn_box_reg"), losses))
