"""The second stage: a class and a box for each proposed region, and perhaps a mask or keypoints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops.boxes import batched_nms, box_iou, clip_boxes_to_image, remove_small_boxes
from ._detector import Losses, Sizes
from ._keypoints import heatmaps_to_keypoints, keypointrcnn_inference, keypointrcnn_loss, keypoints_to_heatmap
from ._masks import maskrcnn_inference, maskrcnn_loss, of_classes, paste_masks_in_image, project_masks_on_boxes
from ._utils import BalancedPositiveNegativeSampler, BoxCoder, Matcher, Target, Tensors, matched, places_of, rows_of

__all__ = [
    "RoIHeads",
    "fastrcnn_loss",
    "heatmaps_to_keypoints",
    "keypointrcnn_inference",
    "keypointrcnn_loss",
    "keypoints_to_heatmap",
    "maskrcnn_inference",
    "maskrcnn_loss",
    "paste_masks_in_image",
    "project_masks_on_boxes",
]

Part: TypeAlias = nn.Module | None
Lists = tuple[list[Tensor], ...]
_DTYPES = {"boxes": (paddle.float16, paddle.float32, paddle.float64), "labels": (paddle.int64,)}


def fastrcnn_loss(
    class_logits: Tensor, box_regression: Tensor, labels: Tensors, regression_targets: Tensors
) -> tuple[Tensor, Tensor]:
    classes = ops.cat(labels)
    class_loss, positive = F.cross_entropy(class_logits, classes), places_of(classes > 0)
    codes = of_classes(ops.unflatten(box_regression, 1, (-1, 4))[positive], classes[positive])
    box_loss = F.smooth_l1_loss(codes, ops.cat(regression_targets)[positive], beta=1 / 9, reduction="sum")
    return class_loss, box_loss / len(classes)


def _picked(values: Tensors, places: Tensors) -> list[Tensor]:
    return [each[chosen] for each, chosen in zip(values, places)]


def _column(targets: Sequence[Target], key: str) -> list[Tensor]:
    return [target[key] for target in targets]


class RoIHeads(nn.Module):
    def __init__(
        self,
        box_roi_pool: nn.Module,
        box_head: nn.Module,
        box_predictor: nn.Module,
        fg_iou_thresh: float,
        bg_iou_thresh: float,
        batch_size_per_image: int,
        positive_fraction: float,
        bbox_reg_weights: Sequence[float] | None,
        score_thresh: float,
        nms_thresh: float,
        detections_per_img: int,
        mask_roi_pool: Part = None,
        mask_head: Part = None,
        mask_predictor: Part = None,
        keypoint_roi_pool: Part = None,
        keypoint_head: Part = None,
        keypoint_predictor: Part = None,
    ) -> None:
        super().__init__()
        self.box_similarity, self.proposal_matcher = box_iou, Matcher(fg_iou_thresh, bg_iou_thresh)
        self.fg_bg_sampler = BalancedPositiveNegativeSampler(batch_size_per_image, positive_fraction)
        self.box_coder = BoxCoder((10.0, 10.0, 5.0, 5.0) if bbox_reg_weights is None else bbox_reg_weights)
        self.score_thresh, self.nms_thresh, self.detections_per_img = score_thresh, nms_thresh, detections_per_img
        self.box_roi_pool, self.box_head, self.box_predictor = box_roi_pool, box_head, box_predictor
        self.mask_roi_pool, self.mask_head, self.mask_predictor = mask_roi_pool, mask_head, mask_predictor
        self.keypoint_roi_pool, self.keypoint_head = keypoint_roi_pool, keypoint_head
        self.keypoint_predictor = keypoint_predictor

    def _branch(self, name: str) -> list[Any]:
        return [getattr(self, f"{name}_{part}") for part in ("roi_pool", "head", "predictor")]

    def _predict(self, name: str, features: dict[str, Tensor], boxes: Tensors, image_shapes: Sizes) -> Any:
        pool, head, predictor = self._branch(name)
        return predictor(head(pool(features, boxes, image_shapes)))

    def has_mask(self) -> bool:
        return None not in self._branch("mask")

    def has_keypoint(self) -> bool:
        return None not in self._branch("keypoint")

    def check_targets(self, targets: Sequence[Target] | None) -> None:
        keys = ["boxes", "labels", *(["masks"] if self.has_mask() else [])]
        if targets is None or not all(key in target for target in targets for key in keys):
            raise ValueError(f"to train, each image needs a target with the keys {keys}")

    def add_gt_proposals(self, proposals: Tensors, gt_boxes: Tensors) -> list[Tensor]:
        return [ops.cat(both) for both in zip(proposals, gt_boxes)]

    def assign_targets_to_proposals(self, proposals: Tensors, gt_boxes: Tensors, gt_labels: Tensors) -> Lists:
        """A proposal's label is 0 for background, and -1 where it is in doubt."""
        matches = [matched(self.proposal_matcher, *each) for each in zip(gt_boxes, proposals)]
        labels = [ops.where(each >= 0, rows_of(true, each), each + 1) for each, true in zip(matches, gt_labels)]
        return [ops.clamp(each, min=0) for each in matches], labels

    def subsample(self, labels: Tensors) -> list[Tensor]:
        return [places_of(positive | negative) for positive, negative in zip(*self.fg_bg_sampler(labels))]

    def select_training_samples(self, proposals: Tensors, targets: Sequence[Target]) -> Lists:
        self.check_targets(targets)
        boxes = [method.to(each, proposals[0].dtype) for each in _column(targets, "boxes")]
        proposals = self.add_gt_proposals(proposals, boxes)
        matches, labels = self.assign_targets_to_proposals(proposals, boxes, _column(targets, "labels"))
        chosen = self.subsample(labels)
        proposals, matches, labels = (_picked(each, chosen) for each in (proposals, matches, labels))
        return proposals, matches, labels, list(self.box_coder.encode(list(map(rows_of, boxes, matches)), proposals))

    def postprocess_detections(
        self, class_logits: Tensor, box_regression: Tensor, proposals: Tensors, image_shapes: Sizes
    ) -> Lists:
        counts, found = [len(each) for each in proposals], []
        predicted = self.box_coder.decode(box_regression, proposals), F.softmax(class_logits, -1)
        for all_boxes, all_scores, size in zip(*(ops.split(each, counts) for each in predicted), image_shapes):
            rows, labels = ops.where(all_scores[:, 1:] > self.score_thresh)  # class 0 is the background
            labels = labels + 1
            boxes, scores = clip_boxes_to_image(all_boxes[rows, labels], size), all_scores[rows, labels]
            kept = remove_small_boxes(boxes, 1e-2)
            kept = kept[
                batched_nms(boxes[kept], scores[kept], labels[kept], self.nms_thresh)[: self.detections_per_img]
            ]
            found.append((boxes[kept], scores[kept], labels[kept]))
        return tuple(map(list, zip(*found)))

    def _losses(self, features: dict[str, Tensor], proposals: Tensors, sizes: Sizes, targets: Any) -> Losses:
        proposals, matches, labels, codes = self.select_training_samples(proposals, targets)
        logits, predicted = self._predict("box", features, proposals, sizes)
        losses = dict(zip(("loss_classifier", "loss_box_reg"), fastrcnn_loss(logits, predicted, labels, codes)))
        positive = [places_of(each > 0) for each in labels]
        boxes, matches = _picked(proposals, positive), _picked(matches, positive)
        if self.has_mask():
            true = _column(targets, "masks"), _column(targets, "labels")
            losses["loss_mask"] = maskrcnn_loss(self._predict("mask", features, boxes, sizes), boxes, *true, matches)
        if self.has_keypoint():
            maps = self._predict("keypoint", features, boxes, sizes)
            losses["loss_keypoint"] = keypointrcnn_loss(maps, boxes, _column(targets, "keypoints"), matches)
        return losses

    def _detections(self, features: dict[str, Tensor], proposals: Tensors, sizes: Sizes) -> list[Target]:
        logits, codes = self._predict("box", features, proposals, sizes)
        boxes, scores, labels = self.postprocess_detections(logits, codes, proposals, sizes)
        found: dict[str, Tensors] = {"boxes": boxes, "labels": labels, "scores": scores}
        if self.has_mask():
            found["masks"] = maskrcnn_inference(self._predict("mask", features, boxes, sizes), labels)
        if self.has_keypoint():
            maps = self._predict("keypoint", features, boxes, sizes)
            found["keypoints"], found["keypoints_scores"] = keypointrcnn_inference(maps, boxes)
        return [dict(zip(found, row)) for row in zip(*found.values())]

    def forward(
        self, features: dict[str, Tensor], proposals: Tensors, image_shapes: Sizes, targets: Any = None
    ) -> tuple[list[Target], Losses]:
        for key, dtypes in (_DTYPES | ({"keypoints": (paddle.float32,)} if self.has_keypoint() else {})).items():
            for values in _column(targets or (), key):
                if values.dtype not in dtypes:
                    raise TypeError(f"a target's {key} must be {' or '.join(map(str, dtypes))}, not {values.dtype}")
        if self.training:
            return [], self._losses(features, proposals, image_shapes, targets)
        return self._detections(features, proposals, image_shapes), {}
