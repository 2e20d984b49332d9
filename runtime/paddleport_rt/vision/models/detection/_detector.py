"""What all detectors share, and what those of one stage do."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor, is_tensor
from ...ops.boxes import batched_nms, clip_boxes_to_image
from .._utils import initialise, narrow_normal
from ._utils import Target, Tensors, named_features, places_of
from .image_list import ImageList

Losses = dict[str, Tensor]
Sizes = Sequence[Sequence[int]]


def width_of(backbone: Any) -> int:
    if not hasattr(backbone, "out_channels"):
        raise ValueError("set the backbone's out_channels to the width that all of its feature maps have")
    return backbone.out_channels


def check_kind(name: str, given: Any, kind: type) -> None:
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} must be None or a {kind.__name__}, not a {type(given).__name__}")


def by_anchor(maps: Tensors, columns: int) -> Tensor:
    """From each level's (N, anchors * columns, H, W) to (N, all anchors, columns), in the order of the anchors."""
    return ops.cat([ops.reshape(ops.permute(each, (0, 2, 3, 1)), (len(each), -1, columns)) for each in maps], 1)


def class_scorer(inputs: int, outputs: int, prior_probability: float) -> nn.Conv2d:
    """It starts at that probability for every class, so that the background does not swamp the first losses."""
    initialise(conv := nn.Conv2d(inputs, outputs, 3, padding=1), narrow_normal)
    nn.init.constant_(conv.bias, -math.log((1 - prior_probability) / prior_probability))
    return conv


def one_hot_like(logits: Tensor, is_object: Tensor, labels: Tensor) -> Tensor:
    return ops.index_put(ops.zeros_like(logits), (is_object, labels[is_object]), method.new_ones(logits, ()))


def best_of(scores: Tensor, least: float, most: int) -> tuple[Tensor, Tensor]:
    """The highest of the scores above `least`, and their places."""
    places = places_of(scores > least)
    best, order = ops.topk(scores[places], min(most, len(places)))
    return best, places[order]


class Detector(nn.Module):
    """It returns its losses while it trains, and else its detections."""

    _why_not_scripted = (
        "a scripted detector returns (losses, detections), and here it would be the model itself; call the model"
    )

    def _detect(self, images: ImageList, features: dict[str, Tensor], targets: Any) -> tuple[Losses, list[Target]]:
        raise NotImplementedError

    def eager_outputs(self, losses: Losses, detections: list[Target]) -> Any:
        return losses if self.training else detections

    def forward(self, images: Tensors, targets: Any = None) -> Any:
        if self.training and targets is None:
            raise AssertionError("a detector in training mode needs targets; call eval() to detect")
        for boxes in (target["boxes"] for target in targets) if self.training else ():
            if not is_tensor(boxes) or list(boxes.shape[1:]) != [4]:
                raise AssertionError(
                    f"a target's boxes are a tensor of shape (N, 4), not {getattr(boxes, 'shape', boxes)}"
                )
        sizes = [tuple(image.shape[-2:]) for image in images]
        batch, targets = self.transform(images, targets)
        for n, boxes in enumerate(target["boxes"] for target in targets or ()):
            if len(flat := boxes[ops.any(boxes[:, 2:] <= boxes[:, :2], 1)]):
                raise AssertionError(f"target {n} has a box with no positive height and width: {flat[0].tolist()}")
        losses, detections = self._detect(batch, named_features(self.backbone(batch.tensors)), targets)
        return self.eager_outputs(losses, self.transform.postprocess(detections, batch.image_sizes, sizes))


class OneStageDetector(Detector):
    """Its `head` scores each anchor and codes a box for it."""

    def _keep_limits(
        self, score_thresh: float, nms_thresh: float, detections_per_img: int, topk_candidates: int
    ) -> None:
        self.score_thresh, self.nms_thresh = score_thresh, nms_thresh
        self.detections_per_img, self.topk_candidates = detections_per_img, topk_candidates

    def _suppressed(self, candidates: Sequence[Tensors], size: Sequence[int]) -> Target:
        """From groups of boxes, scores and labels."""
        boxes, scores, labels = map(ops.cat, zip(*candidates))
        boxes = clip_boxes_to_image(boxes, size)
        kept = batched_nms(boxes, scores, labels, self.nms_thresh)[: self.detections_per_img]
        return {"boxes": boxes[kept], "scores": scores[kept], "labels": labels[kept]}


class PyramidDetector(OneStageDetector):
    """It takes candidates from each level of a pyramid, and scores the classes independently."""

    def _losses(self, targets: Any, outputs: Losses, anchors: Tensors, counts: list[int]) -> Losses:
        raise NotImplementedError

    def _scores(self, outputs: Losses) -> Tensor:
        raise NotImplementedError

    def _decode(self, codes: Tensor, anchors: Tensor) -> Tensor:
        raise NotImplementedError

    def postprocess_detections(
        self, head_outputs: dict[str, Any], anchors: Sequence[Tensors], image_shapes: Sizes
    ) -> list[Target]:
        detections = []
        for n, size in enumerate(image_shapes):
            candidates = []
            for level, starts in enumerate(anchors[n]):
                outputs = {name: levels[level][n] for name, levels in head_outputs.items()}
                scores, classes = ops.flatten(self._scores(outputs)), outputs["cls_logits"].shape[-1]
                scores, places = best_of(scores, self.score_thresh, self.topk_candidates)
                rows = places // classes
                candidates.append(
                    (self._decode(outputs["bbox_regression"][rows], starts[rows]), scores, places % classes)
                )
            detections.append(self._suppressed(candidates, size))
        return detections

    def _detect(self, images: ImageList, features: dict[str, Tensor], targets: Any) -> tuple[Losses, list[Target]]:
        maps = list(features.values())
        outputs, anchors = self.head(maps), self.anchor_generator(images, maps)
        cells = [each.shape[2] * each.shape[3] for each in maps]
        counts = [each * (outputs["cls_logits"].shape[1] // sum(cells)) for each in cells]
        if self.training:
            return self._losses(targets, outputs, anchors, counts), []
        levels = {name: list(ops.split(each, counts, 1)) for name, each in outputs.items()}
        return {}, self.postprocess_detections(
            levels, [list(ops.split(each, counts)) for each in anchors], images.image_sizes
        )
