"""`torchvision.ops.boxes`. A box is (x1, y1, x2, y2) unless a format says otherwise."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor, cast
from ..._core.errors import refuse
from ..._core.places import on_place_of_inputs

__all__ = [
    "batched_nms",
    "box_area",
    "box_convert",
    "box_iou",
    "clip_boxes_to_image",
    "complete_box_iou",
    "distance_box_iou",
    "generalized_box_iou",
    "masks_to_boxes",
    "nms",
    "remove_small_boxes",
]


def _corners(boxes: Tensor, fmt: str = "xyxy") -> tuple[Tensor, Tensor]:
    if fmt in ("xywhr", "cxcywhr", "xyxyxyxy"):
        refuse("torchvision.ops", f"rotated boxes ({fmt}) have no counterpart here; compute with their corners")
    if fmt not in ("xyxy", "xywh", "cxcywh") or boxes.shape[-1] != 4:
        raise ValueError(f"Unsupported box format {fmt!r} for boxes of shape {tuple(boxes.shape)}")
    first, second = boxes[..., :2], boxes[..., 2:]
    if fmt == "cxcywh":
        return first - 0.5 * second, first + 0.5 * second
    return first, second if fmt == "xyxy" else first + second


def box_convert(boxes: Tensor, in_fmt: str, out_fmt: str) -> Tensor:
    in_fmt, out_fmt = in_fmt.lower(), out_fmt.lower()
    if in_fmt == out_fmt:
        return ops.clone(boxes)
    _corners(boxes, out_fmt)
    low, high = _corners(boxes, in_fmt)
    return ops.cat([(low + high) / 2 if out_fmt == "cxcywh" else low, high if out_fmt == "xyxy" else high - low], -1)


def _widened(values: Tensor) -> Tensor:
    """Areas overflow narrow dtypes."""
    if values.element_size() >= 4:
        return values
    return cast(values, paddle.float32 if values.dtype.is_floating_point else paddle.int32)


def _area(sides: Tensor) -> Tensor:
    return sides[..., 0] * sides[..., 1]


def box_area(boxes: Tensor, fmt: str = "xyxy") -> Tensor:
    boxes = _widened(boxes[..., :4])  # a score or a class may follow
    low, high = _corners(boxes, fmt)
    return _area(high - low if fmt == "xyxy" else boxes[..., 2:])


class Overlap:
    """The measures of how boxes overlap, for two tensors of boxes that broadcast."""

    def __init__(self, first: Tensor, second: Tensor, fmt: str = "xyxy", eps: float = 0.0) -> None:
        self.lows, self.highs = zip(*(_corners(_widened(each), fmt) for each in (first, second)))
        sides = ops.minimum(*self.highs) - ops.maximum(*self.lows)
        # With eps these are the losses, in which boxes that only touch get no gradient.
        shared = _area(ops.relu(sides) if eps else ops.clamp(sides, min=0))
        self.union = box_area(first, fmt) + box_area(second, fmt) - shared
        self.iou = ops.div(shared, self.union + eps if eps else self.union)

    def _hull(self) -> Tensor:
        return ops.maximum(*self.highs) - ops.minimum(*self.lows)

    def generalized(self, eps: float) -> Tensor:
        hull = _area(self._hull() if eps else ops.clamp(self._hull(), min=0))
        return self.iou - ops.div(hull - self.union, hull + eps)

    def distance(self, eps: float) -> Tensor:
        first, second = ((low + high) / 2 for low, high in zip(self.lows, self.highs))
        return self.iou - ops.sum(ops.square(first - second), -1) / (ops.sum(ops.square(self._hull()), -1) + eps)

    def complete(self, eps: float) -> Tensor:
        first, second = (ops.atan(ops.div(*ops.unbind(high - low, -1))) for low, high in zip(self.lows, self.highs))
        misshape = 4 / math.pi**2 * ops.square(first - second)
        return self.distance(eps) - (misshape / (1 - self.iou + misshape + eps)).detach() * misshape


def _all_pairs(boxes1: Tensor, boxes2: Tensor, fmt: str = "xyxy") -> Overlap:
    return Overlap(boxes1[..., :, None, :], boxes2[..., None, :, :], fmt)


def box_iou(boxes1: Tensor, boxes2: Tensor, fmt: str = "xyxy") -> Tensor:
    return _all_pairs(boxes1, boxes2, fmt).iou


def generalized_box_iou(boxes1: Tensor, boxes2: Tensor) -> Tensor:
    return _all_pairs(boxes1, boxes2).generalized(0)


def distance_box_iou(boxes1: Tensor, boxes2: Tensor, eps: float = 1e-7) -> Tensor:
    return _all_pairs(boxes1, boxes2).distance(eps)


def complete_box_iou(boxes1: Tensor, boxes2: Tensor, eps: float = 1e-7) -> Tensor:
    return _all_pairs(boxes1, boxes2).complete(eps)


def clip_boxes_to_image(boxes: Tensor, size: Sequence[int]) -> Tensor:
    x, y = ops.clamp(boxes[..., 0::2], 0, size[1]), ops.clamp(boxes[..., 1::2], 0, size[0])
    return ops.reshape(ops.stack([x, y], -1), boxes.shape)


def remove_small_boxes(boxes: Tensor, min_size: float) -> Tensor:
    low, high = _corners(boxes[..., :4])
    return ops.where(ops.all(ops.ge(high - low, min_size), -1))[0]


@on_place_of_inputs
def masks_to_boxes(masks: Tensor) -> Tensor:
    if 0 in masks.shape:
        return ops.zeros(0, 4, dtype=paddle.float32)
    taken = [cast(ops.any(ops.ne(masks, 0), dim), paddle.float32) for dim in (1, 2)]
    lows = [ops.argmax(each, 1) for each in taken]
    highs = [ops.argmax(each * ops.arange(1, each.shape[1] + 1), 1) for each in taken]
    return cast(ops.stack(lows + highs, 1), paddle.float32)


def _best_first(scores: Tensor) -> Tensor:
    return ops.argsort(scores, descending=True, stable=True)


@on_place_of_inputs
def nms(boxes: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    if scores.ndim != 1 or list(boxes.shape) != [scores.shape[0], 4]:
        raise RuntimeError(
            f"boxes should be (N, 4) and scores (N,), got {tuple(boxes.shape)} and {tuple(scores.shape)}"
        )
    if not boxes.dtype.is_floating_point:
        raise NotImplementedError(f'"nms_kernel" not implemented for {boxes.dtype}')
    if not scores.shape[0]:
        return ops.zeros(0, dtype=paddle.int64)
    # The kernel's threshold is a float32; rounding it up would keep boxes that overlap by just more.
    limit = np.float32(iou_threshold)
    limit = np.nextafter(limit, np.float32(-1)) if float(limit) > iou_threshold else limit
    order = _best_first(scores)
    return order[paddle.vision.ops.nms(_widened(boxes.detach()[order]), float(limit))]


@on_place_of_inputs
def batched_nms(boxes: Tensor, scores: Tensor, idxs: Tensor, iou_threshold: float) -> Tensor:
    if not boxes.shape[0]:
        return ops.zeros(0, dtype=paddle.int64)
    groups = (ops.where(idxs == each)[0] for each in ops.unique(idxs))
    kept = ops.sort(ops.cat([group[nms(boxes[group], scores[group], iou_threshold)] for group in groups])).values
    return kept[_best_first(scores[kept])]
