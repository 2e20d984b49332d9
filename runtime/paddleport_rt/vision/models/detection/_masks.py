"""Masks inside boxes: their loss, and pasting them into the image."""

from __future__ import annotations

from collections.abc import Sequence

import paddle

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ...ops import roi_align
from ._utils import Tensors


def of_classes(values: Tensor, labels: Tensor) -> Tensor:
    """From each row of predictions for all classes, the one for that row's label."""
    return values[ops.arange(len(labels), device=labels.device), labels]


def maskrcnn_inference(x: Tensor, labels: Tensors) -> tuple[Tensor, ...]:
    return ops.split(ops.sigmoid(of_classes(x, ops.cat(labels)))[:, None], [len(each) for each in labels])


def project_masks_on_boxes(gt_masks: Tensor, boxes: Tensor, matched_idxs: Tensor, M: int) -> Tensor:
    rois = ops.cat([method.to(matched_idxs, boxes)[:, None], boxes], 1)
    return roi_align(method.to(gt_masks[:, None], rois), rois, M)[:, 0]


def maskrcnn_loss(
    mask_logits: Tensor, proposals: Tensors, gt_masks: Tensors, gt_labels: Tensors, mask_matched_idxs: Tensors
) -> Tensor:
    if not len(mask_logits):
        return ops.sum(mask_logits) * 0
    labels = ops.cat([each[matches] for each, matches in zip(gt_labels, mask_matched_idxs)])
    wanted = [
        project_masks_on_boxes(*each, mask_logits.shape[-1]) for each in zip(gt_masks, proposals, mask_matched_idxs)
    ]
    return F.binary_cross_entropy_with_logits(of_classes(mask_logits, labels), ops.cat(wanted))


def _pasted(mask: Tensor, box: Sequence[int], height: int, width: int) -> Tensor:
    """The box includes its last row and column, and may reach beyond the image."""
    left, top, right, bottom = box
    rows, columns = max(bottom - top + 1, 1), max(right - left + 1, 1)
    resized = F.interpolate(mask[None], (rows, columns), mode="bilinear", align_corners=False)[0]
    return F.pad(resized, (left, width - left - columns, top, height - top - rows))


def paste_masks_in_image(masks: Tensor, boxes: Tensor, img_shape: Sequence[int], padding: int = 1) -> Tensor:
    """A border of zeros lets each mask fade out, and its box grows by as much."""
    if not len(masks):
        return method.new_zeros(masks, (0, 1, *img_shape))
    centres = (boxes[:, 2:] + boxes[:, :2]) * 0.5
    reach = (boxes[:, 2:] - boxes[:, :2]) * 0.5 * ((masks.shape[-1] + 2 * padding) / masks.shape[-1])
    grown = method.to(ops.cat([centres - reach, centres + reach], 1), paddle.int64).tolist()
    return ops.stack([_pasted(mask, box, *img_shape) for mask, box in zip(F.pad(masks, (padding,) * 4), grown)])
