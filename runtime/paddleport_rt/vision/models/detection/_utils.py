"""`torchvision.models.detection._utils`: matching anchors with true boxes, and coding a box relative to an anchor."""

from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import Tensor, is_tensor
from ....autograd import no_grad
from ...ops.boxes import box_iou
from .._tasks import overwrite_eps

__all__ = [
    "BalancedPositiveNegativeSampler",
    "BoxCoder",
    "BoxLinearCoder",
    "Matcher",
    "SSDMatcher",
    "overwrite_eps",
    "retrieve_out_channels",
]

Target = dict[str, Any]
Tensors = Sequence[Tensor]


def places_of(flags: Tensor) -> Tensor:
    return ops.where(flags)[0]


def centres_and_sides(boxes: Tensor) -> tuple[Tensor, Tensor]:
    sides = boxes[..., 2:] - boxes[..., :2]
    return boxes[..., :2] + 0.5 * sides, sides


def named_features(features: Any) -> dict[str, Tensor]:
    return OrderedDict({"0": features}) if is_tensor(features) else features


def retrieve_out_channels(model: nn.Module, size: Sequence[int]) -> list[int]:
    was_training = model.training
    with no_grad():
        features = model.eval()(ops.zeros(1, 3, size[1], size[0], device=next(iter(model.parameters())).device))
    model.train(was_training)
    return [each.shape[1] for each in named_features(features).values()]


class BalancedPositiveNegativeSampler:
    def __init__(self, batch_size_per_image: int, positive_fraction: float) -> None:
        self.batch_size_per_image, self.positive_fraction = batch_size_per_image, positive_fraction

    @staticmethod
    def _some_of(flags: Tensor, most: int) -> tuple[Tensor, int]:
        places = places_of(flags)
        chosen = places[ops.randperm(len(places), device=flags.device)[:most]]
        return ops.index_fill(ops.zeros_like(flags, dtype=paddle.uint8), 0, chosen, 1), len(chosen)

    def __call__(self, matched_idxs: Tensors) -> tuple[list[Tensor], list[Tensor]]:
        positives, negatives = [], []
        for labels in matched_idxs:
            chosen, count = self._some_of(labels >= 1, int(self.batch_size_per_image * self.positive_fraction))
            positives.append(chosen)
            negatives.append(self._some_of(labels == 0, self.batch_size_per_image - count)[0])
        return positives, negatives


class BoxCoder:
    """The shift of the centre in units of the anchor's sides, and the logarithm of the ratio of the sides."""

    def __init__(self, weights: Sequence[float], bbox_xform_clip: float = math.log(1000 / 16)) -> None:
        self.weights, self.bbox_xform_clip = weights, bbox_xform_clip

    def encode_single(self, reference_boxes: Tensor, proposals: Tensor) -> Tensor:
        (centres, sides), (origins, units) = centres_and_sides(reference_boxes), centres_and_sides(proposals)
        codes = ops.cat([(centres - origins) / units, ops.log(sides / units)], 1)
        return codes * method.new_tensor(codes, self.weights)

    def encode(self, reference_boxes: Tensors, proposals: Tensors) -> tuple[Tensor, ...]:
        return tuple(map(self.encode_single, reference_boxes, proposals))

    def decode_single(self, rel_codes: Tensor, boxes: Tensor) -> Tensor:
        """A row of codes may hold one box for each class."""
        origins, units = centres_and_sides(method.to(boxes, rel_codes.dtype)[:, None])
        codes = ops.unflatten(rel_codes, 1, (rel_codes.shape[1] // 4, 4)) / method.new_tensor(rel_codes, self.weights)
        centres = codes[..., :2] * units + origins
        reach = 0.5 * (ops.exp(ops.clamp(codes[..., 2:], max=self.bbox_xform_clip)) * units)
        return ops.flatten(ops.cat([centres - reach, centres + reach], 2), 1)

    def decode(self, rel_codes: Tensor, boxes: Tensors) -> Tensor:
        anchors = ops.cat(list(boxes))
        decoded = self.decode_single(ops.reshape(rel_codes, (len(anchors), -1)) if len(anchors) else rel_codes, anchors)
        return ops.unflatten(decoded, 1, (decoded.shape[1] // 4, 4))


class BoxLinearCoder:
    """The distances from the anchor's centre to the four sides."""

    def __init__(self, normalize_by_size: bool = True) -> None:
        self.normalize_by_size = normalize_by_size

    def _frame(self, anchors: Tensor) -> tuple[Tensor, Any]:
        centres, sides = centres_and_sides(anchors)
        return centres, ops.cat([sides, sides], -1) if self.normalize_by_size else 1

    def encode(self, reference_boxes: Tensor, proposals: Tensor) -> Tensor:
        centres, units = self._frame(reference_boxes)
        return ops.cat([centres - proposals[..., :2], proposals[..., 2:] - centres], -1) / units

    def decode(self, rel_codes: Tensor, boxes: Tensor) -> Tensor:
        centres, units = self._frame(method.to(boxes, rel_codes.dtype))
        distances = rel_codes * units
        return ops.cat([centres - distances[..., :2], centres + distances[..., 2:]], -1)


class Matcher:
    """From a matrix with a row for each true box and a column for each anchor, it gives each anchor's row."""

    BELOW_LOW_THRESHOLD = -1
    BETWEEN_THRESHOLDS = -2

    def __init__(self, high_threshold: float, low_threshold: float, allow_low_quality_matches: bool = False) -> None:
        if low_threshold > high_threshold:
            raise AssertionError(f"the low threshold, {low_threshold}, is above the high one, {high_threshold}")
        self.high_threshold, self.low_threshold = high_threshold, low_threshold
        self.allow_low_quality_matches = allow_low_quality_matches

    def __call__(self, match_quality_matrix: Tensor) -> Tensor:
        if 0 in match_quality_matrix.shape:
            raise ValueError("matching needs at least one true box and one proposal")
        quality, rows = ops.max(match_quality_matrix, 0)
        matches = ops.masked_fill(rows, quality < self.high_threshold, self.BETWEEN_THRESHOLDS)
        matches = ops.masked_fill(matches, quality < self.low_threshold, self.BELOW_LOW_THRESHOLD)
        if not self.allow_low_quality_matches:
            return matches
        is_best_of_a_box = ops.any(match_quality_matrix == ops.amax(match_quality_matrix, 1, keepdim=True), 0)
        return ops.where(is_best_of_a_box, rows, matches)


class SSDMatcher(Matcher):
    """Each true box also takes its best anchor."""

    def __init__(self, threshold: float) -> None:
        super().__init__(threshold, threshold)

    def __call__(self, match_quality_matrix: Tensor) -> Tensor:
        matches, best = super().__call__(match_quality_matrix), ops.argmax(match_quality_matrix, 1)
        return ops.index_put(matches, (best,), ops.arange(len(best), device=best.device))


def no_matches(anchors: Tensor) -> Tensor:
    return ops.full((len(anchors),), Matcher.BELOW_LOW_THRESHOLD, device=anchors.device)


def matched(matcher: Matcher, boxes: Tensor, anchors: Tensor, similarity: Any = box_iou) -> Tensor:
    """An image may have no true boxes."""
    return no_matches(anchors) if 0 in boxes.shape else matcher(similarity(boxes, anchors))


def rows_of(values: Tensor, matches: Tensor) -> Tensor:
    """Each anchor's true box or label. For an anchor with no match, the row means nothing."""
    if 0 in values.shape:
        return method.new_zeros(values, (len(matches), *values.shape[1:]))
    return values[ops.clamp(matches, min=0)]
