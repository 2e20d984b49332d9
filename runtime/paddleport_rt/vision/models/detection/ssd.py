"""The single-shot detector, SSD."""

from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Any

from .... import _functions as ops
from .... import nn
from ...._core.dtypes import Tensor
from ....nn import functional as F
from .._tasks import Start, Task, publish
from .._utils import initialise
from ._detector import Losses, OneStageDetector, Sizes, best_of, by_anchor
from ._utils import BoxCoder, SSDMatcher, Target, Tensors, matched, places_of, retrieve_out_channels, rows_of
from .anchor_utils import DefaultBoxGenerator
from .backbone_utils import _validate_trainable_layers, freeze_first_stages
from .image_list import ImageList
from .transform import GeneralizedRCNNTransform

__all__ = [
    "SSD",
    "DefaultBoxGenerator",
    "SSDClassificationHead",
    "SSDFeatureExtractorVGG",
    "SSDHead",
    "SSDRegressionHead",
    "SSDScoringHead",
]

Counts = Sequence[int]


def _by_xavier(block: Any) -> Any:
    initialise(block, nn.init.xavier_uniform_)
    return block


def after_each(blocks: Iterable[nn.Module], x: Tensor) -> list[Tensor]:
    return [x := block(x) for block in blocks]


def numbered(maps: Tensors) -> dict[str, Tensor]:
    return OrderedDict((str(n), each) for n, each in enumerate(maps))


class SSDScoringHead(nn.Module):
    def __init__(self, module_list: nn.ModuleList, num_columns: int) -> None:
        super().__init__()
        self.module_list, self.num_columns = module_list, num_columns

    def forward(self, x: Tensors) -> Tensor:
        return by_anchor([self.module_list[n](each) for n, each in enumerate(x)], self.num_columns)


def _convs(widths: Counts, anchors: Counts, columns: int) -> nn.ModuleList:
    return _by_xavier(
        nn.ModuleList([nn.Conv2d(width, count * columns, 3, padding=1) for width, count in zip(widths, anchors)])
    )


class SSDClassificationHead(SSDScoringHead):
    def __init__(self, in_channels: Counts, num_anchors: Counts, num_classes: int) -> None:
        super().__init__(_convs(in_channels, num_anchors, num_classes), num_classes)


class SSDRegressionHead(SSDScoringHead):
    def __init__(self, in_channels: Counts, num_anchors: Counts) -> None:
        super().__init__(_convs(in_channels, num_anchors, 4), 4)


class PairOfHeads(nn.Module):
    def forward(self, x: Tensors) -> dict[str, Tensor]:
        return {"bbox_regression": self.regression_head(x), "cls_logits": self.classification_head(x)}


class SSDHead(PairOfHeads):
    def __init__(self, in_channels: Counts, num_anchors: Counts, num_classes: int) -> None:
        super().__init__()
        self.classification_head = SSDClassificationHead(in_channels, num_anchors, num_classes)
        self.regression_head = SSDRegressionHead(in_channels, num_anchors)


class SSD(OneStageDetector):
    def __init__(
        self,
        backbone: nn.Module,
        anchor_generator: DefaultBoxGenerator,
        size: Counts,
        num_classes: int,
        image_mean: Sequence[float] | None = None,
        image_std: Sequence[float] | None = None,
        head: nn.Module | None = None,
        score_thresh: float = 0.01,
        nms_thresh: float = 0.45,
        detections_per_img: int = 200,
        iou_thresh: float = 0.5,
        topk_candidates: int = 400,
        positive_fraction: float = 0.25,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        self.backbone, self.anchor_generator = backbone, anchor_generator
        if head is None:
            widths = getattr(backbone, "out_channels", None) or retrieve_out_channels(backbone, size)
            if len(widths) != len(counts := anchor_generator.num_anchors_per_location()):
                raise ValueError(
                    f"the backbone gives {len(widths)} feature maps, and the anchors have {len(counts)} levels"
                )
            head = SSDHead(widths, counts, num_classes)
        self.head, self.box_coder, self.proposal_matcher = (
            head,
            BoxCoder((10.0, 10.0, 5.0, 5.0)),
            SSDMatcher(iou_thresh),
        )
        self.transform = GeneralizedRCNNTransform(min(size), max(size), image_mean, image_std, 1, size, **kwargs)
        self._keep_limits(score_thresh, nms_thresh, detections_per_img, topk_candidates)
        self.neg_to_pos_ratio = (1 - positive_fraction) / positive_fraction

    def compute_loss(
        self, targets: Sequence[Target], head_outputs: Losses, anchors: Tensors, matched_idxs: Tensors
    ) -> Losses:
        labels, boxes = (
            ops.cat([rows_of(target[key], each) for target, each in zip(targets, matched_idxs)])
            for key in ("labels", "boxes")
        )
        matches, logits = ops.stack(matched_idxs), head_outputs["cls_logits"]
        objects = places_of(ops.flatten(matches) >= 0)
        codes = self.box_coder.encode_single(boxes[objects], ops.cat(anchors)[objects])
        box_loss = F.smooth_l1_loss(ops.flatten(head_outputs["bbox_regression"], 0, 1)[objects], codes, reduction="sum")
        labels = ops.masked_fill(ops.reshape(labels, matches.shape), matches < 0, 0)
        losses = F.cross_entropy(ops.flatten(logits, 0, 1), ops.flatten(labels), reduction="none")
        losses, is_object = ops.reshape(losses, labels.shape), labels > 0
        # Of an image's background, only the anchors with the highest losses count.
        ranks = ops.argsort(ops.argsort(ops.masked_fill(losses.detach(), is_object, -math.inf), 1, descending=True), 1)
        is_hard = ranks < self.neg_to_pos_ratio * ops.sum(is_object, 1, keepdim=True)
        class_loss, count = ops.sum(losses[is_object]) + ops.sum(losses[is_hard]), max(len(objects), 1)
        return {"bbox_regression": box_loss / count, "classification": class_loss / count}

    def postprocess_detections(self, head_outputs: Losses, image_anchors: Tensors, image_shapes: Sizes) -> list[Target]:
        detections, predicted = [], (F.softmax(head_outputs["cls_logits"], -1), head_outputs["bbox_regression"])
        for all_scores, codes, anchors, size in zip(*predicted, image_anchors, image_shapes):
            boxes, candidates = self.box_coder.decode_single(codes, anchors), []
            for label in range(1, all_scores.shape[1]):
                scores, rows = best_of(all_scores[:, label], self.score_thresh, self.topk_candidates)
                candidates.append((boxes[rows], scores, ops.full_like(rows, label)))
            detections.append(self._suppressed(candidates, size))
        return detections

    def _detect(self, images: ImageList, features: dict[str, Tensor], targets: Any) -> tuple[Losses, list[Target]]:
        maps = list(features.values())
        outputs, anchors = self.head(maps), self.anchor_generator(images, maps)
        if not self.training:
            return {}, self.postprocess_detections(outputs, anchors, images.image_sizes)
        matches = [matched(self.proposal_matcher, target["boxes"], each) for target, each in zip(targets, anchors)]
        return self.compute_loss(targets, outputs, anchors, matches), []


def _with_relus(*convs: nn.Conv2d) -> list[nn.Module]:
    return [layer for conv in convs for layer in (conv, nn.ReLU(inplace=True))]


def _pools_in(layers: nn.Sequential) -> list[int]:
    return [n for n, layer in enumerate(layers) if isinstance(layer, nn.MaxPool2d)]


class SSDFeatureExtractorVGG(nn.Module):
    def __init__(self, backbone: nn.Sequential, highres: bool) -> None:
        super().__init__()
        third, fourth = _pools_in(backbone)[2:4]
        backbone[third].ceil_mode = True  # for the paper's map of 38 by 38
        self.scale_weight = nn.Parameter(ops.full((512,), 20.0))
        self.features = nn.Sequential(*backbone[:fourth])
        # Inputs and outputs; the second convolution's kernel, stride and padding.
        rows = [(1024, 512, 3, 2, 1), (512, 256, 3, 2, 1), *[(256, 256, 3, 1, 0)] * 2, *[(256, 256, 4, 1, 0)] * highres]
        blocks = [
            nn.Sequential(*_with_relus(nn.Conv2d(inputs, width // 2, 1), nn.Conv2d(width // 2, width, *window)))
            for inputs, width, *window in rows
        ]
        self.extra = _by_xavier(nn.ModuleList(blocks))
        # VGG's linear layers, as convolutions.
        linear = _with_relus(nn.Conv2d(512, 1024, 3, padding=6, dilation=6), nn.Conv2d(1024, 1024, 1))
        self.extra.insert(
            0, nn.Sequential(*backbone[fourth:-1], _by_xavier(nn.Sequential(nn.MaxPool2d(3, 1, 1), *linear)))
        )

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        x = self.features(x)
        return numbered([self.scale_weight[:, None, None] * F.normalize(x), *after_each(self.extra, x)])


def _on_vgg(
    start: Start, classes: int, trainable_backbone_layers: int | None = None, size: Any = None, **options: Any
) -> SSD:
    """As in torchvision, the size is fixed whatever is passed."""
    trainable = _validate_trainable_layers(start.is_trained, trainable_backbone_layers, 5, 4)
    features = start.backbone().features
    freeze_first_stages(features, [0, *_pools_in(features)[:-1]], trainable)
    ratios, scales = [[2], *[[2, 3]] * 3, [2], [2]], [0.07, 0.15, 0.33, 0.51, 0.69, 0.87, 1.05]
    anchors = DefaultBoxGenerator(ratios, scales=scales, steps=[8, 16, 32, 64, 100, 300])
    options = {"image_mean": [0.48235, 0.45882, 0.40784], "image_std": [1 / 255] * 3, **options}
    return SSD(SSDFeatureExtractorVGG(features, False), anchors, (300, 300), classes, **options)


__all__ += publish(globals(), {"ssd300_vgg16": Task(_on_vgg, "vgg16", "IMAGENET1K_FEATURES")})
