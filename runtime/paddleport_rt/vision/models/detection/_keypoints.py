"""Keypoints as the peaks of heat maps inside boxes."""

from __future__ import annotations

import paddle

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ._utils import Tensors, places_of


def keypoints_to_heatmap(keypoints: Tensor, rois: Tensor, heatmap_size: int) -> tuple[Tensor, Tensor]:
    """The index of each keypoint's cell, and 1 where it is visible and inside its box."""
    points, low, high = keypoints[..., :2], rois[:, None, :2], rois[:, None, 2:]
    cells = method.to(ops.floor((points - low) * (heatmap_size / (high - low))), paddle.int64)
    cells = ops.masked_fill(cells, points == high, heatmap_size - 1)
    valid = method.to(ops.all((cells >= 0) & (cells < heatmap_size), -1) & (keypoints[..., 2] > 0), paddle.int64)
    return (cells[..., 1] * heatmap_size + cells[..., 0]) * valid, valid


def keypointrcnn_loss(
    keypoint_logits: Tensor, proposals: Tensors, gt_keypoints: Tensors, keypoint_matched_idxs: Tensors
) -> Tensor:
    height, width = keypoint_logits.shape[-2:]
    if height != width:
        raise ValueError(f"heat maps must be square, not {height} by {width}")
    found = (
        keypoints_to_heatmap(points[matches], boxes, width)
        for points, matches, boxes in zip(gt_keypoints, keypoint_matched_idxs, proposals)
    )
    cells, valid = (ops.flatten(ops.cat(each)) for each in zip(*found))
    if not len(valid := places_of(valid)):
        return ops.sum(keypoint_logits) * 0
    return F.cross_entropy(ops.reshape(keypoint_logits, (-1, height * width))[valid], cells[valid])


def _peaks(maps: Tensor, width: int, height: int) -> tuple[Tensor, Tensor]:
    """The (x, y) and the height of each map's peak, at the resolution of the image."""
    resized = F.interpolate(maps[:, None], (height, width), mode="bicubic", align_corners=False)
    scores, places = ops.max(ops.flatten(resized, 1), 1)
    return ops.stack([places % width, places // width], 1), scores


def heatmaps_to_keypoints(maps: Tensor, rois: Tensor) -> tuple[Tensor, Tensor]:
    if not len(rois):
        return tuple(ops.zeros(0, maps.shape[1], *last, dtype=paddle.float32, device=maps.device) for last in ([3], []))
    sides = ops.clamp(rois[:, 2:] - rois[:, :2], min=1)
    whole = method.to(ops.ceil(sides), paddle.int64)
    cells, scores = map(ops.stack, zip(*(_peaks(each, *size) for each, size in zip(maps, whole.tolist()))))
    points = (cells + 0.5) * (sides / whole)[:, None] + rois[:, None, :2]
    return method.to(F.pad(points, (0, 1), value=1), paddle.float32), method.to(scores, paddle.float32)


def keypointrcnn_inference(x: Tensor, boxes: Tensors) -> tuple[list[Tensor], list[Tensor]]:
    points, scores = zip(*map(heatmaps_to_keypoints, ops.split(x, [len(each) for each in boxes]), boxes))
    return list(points), list(scores)
