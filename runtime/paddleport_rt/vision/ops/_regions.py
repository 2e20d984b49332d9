"""Pooling the features inside regions of interest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle

from ... import _functions as ops
from ... import method, nn
from ..._core.dtypes import Tensor, cast, is_tensor
from ...nn import functional as F
from ...nn.modules.utils import _pair


def _rois(boxes: Any) -> Tensor:
    """As rows of an image's index and a box."""
    if not is_tensor(boxes):
        boxes = ops.cat([F.pad(each, (1, 0), value=n) for n, each in enumerate(boxes)])
    if boxes.ndim != 2 or boxes.shape[1] != 5:
        raise AssertionError("boxes should be a Tensor[K, 5] or a List[Tensor[L, 4]]")
    return boxes.detach()


def _pool(kernel: Callable[..., Tensor], input: Tensor, boxes: Any, output_size: Any, *options: Any) -> Tensor:
    """Paddle's kernels want the boxes in the order of their images."""
    rois, size = _rois(boxes), tuple(_pair(output_size))
    if not rois.shape[0]:
        return method.expand(input[:0, :, :1, :1], -1, -1, *size)
    images = cast(rois[:, 0], paddle.int64)
    counts, order = ops.bincount(images, minlength=input.shape[0]), ops.argsort(images, stable=True)
    if len(counts) > input.shape[0]:
        raise IndexError(f"a box belongs to image {len(counts) - 1}, and the batch has {input.shape[0]}")
    wide = input if input.dtype == paddle.float64 else cast(input, paddle.float32)
    pooled = kernel(wide, cast(rois[order, 1:], wide.dtype), cast(counts, paddle.int32), size, *options)
    return cast(ops.index_select(pooled, 0, ops.argsort(order)), input.dtype)


def _bin_weights(edges: Any, bins: int, length: int, sampling_ratio: int) -> Any:
    """Along one axis, each pixel's share in each bin of each box."""
    low, high = edges.T[..., None, None]
    counts = np.full_like(low, sampling_ratio) if sampling_ratio > 0 else np.ceil((high - low) / bins)
    samples, shares = np.arange(max(counts.max(), 1)), 1 / np.maximum(counts, 1)
    at = low + (np.arange(bins)[:, None] + (samples + 0.5) * shares) * (high - low) / bins
    shares = shares * ((samples < counts) & (at >= -1) & (at <= length))
    nearness = 1 - abs(at.clip(0, length - 1)[..., None] - np.arange(length))
    return (nearness.clip(0) * shares[..., None]).sum(2)


def _align_thin(input: Tensor, rois: Tensor, size: Sequence[int], scale: float, sampling_ratio: int) -> Tensor:
    """For boxes of one image."""
    corners = rois[:, 1:].astype(paddle.float64).numpy() * scale - 0.5
    rows, columns = (
        ops.tensor(_bin_weights(corners[:, first::2], bins, length, sampling_ratio), dtype=input.dtype)
        for first, bins, length in zip((1, 0), size, input.shape[1:])
    )
    return ops.einsum("kcpw,kqw->kcpq", ops.einsum("kph,chw->kcpw", rows, input), columns)


def roi_align(
    input: Tensor,
    boxes: Any,
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    rois, size, options = _rois(boxes), _pair(output_size), (float(spatial_scale), sampling_ratio)
    # Paddle's kernel gives an aligned box of under one pixel the wrong gradient, and an empty one NaN.
    thin = ops.any((rois[:, 3:] - rois[:, 1:3]) * spatial_scale < 1, 1)
    if not aligned or not ops.any(thin):
        return _pool(paddle.vision.ops.roi_align, input, rois, size, *options, aligned)
    groups = [ops.where(~thin)[0]]
    pooled = [_pool(paddle.vision.ops.roi_align, input, rois[groups[0]], size, *options, aligned)]
    for image in ops.unique(rois[thin, 0]).tolist():
        groups.append(ops.where(thin & (rois[:, 0] == image))[0])
        pooled.append(_align_thin(input[int(image)], rois[groups[-1]], size, *options))
    return _in_order(pooled, groups)


def _in_order(pooled: list[Tensor], groups: list[Tensor]) -> Tensor:
    return ops.index_select(ops.cat(pooled), 0, ops.argsort(ops.cat(groups)))


def roi_pool(input: Tensor, boxes: Any, output_size: Any, spatial_scale: float = 1.0) -> Tensor:
    return _pool(paddle.vision.ops.roi_pool, input, boxes, output_size, float(spatial_scale))


class RoIAlign(nn.Module):
    def __init__(self, output_size: Any, spatial_scale: float, sampling_ratio: int, aligned: bool = False) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale
        self.sampling_ratio, self.aligned = sampling_ratio, aligned

    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return roi_align(input, rois, self.output_size, self.spatial_scale, self.sampling_ratio, self.aligned)


class RoIPool(nn.Module):
    def __init__(self, output_size: Any, spatial_scale: float) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return roi_pool(input, rois, self.output_size, self.spatial_scale)


# The functions hide torchvision's modules of the same names.
vars(roi_align).update(RoIAlign=RoIAlign, roi_align=roi_align)
vars(roi_pool).update(RoIPool=RoIPool, roi_pool=roi_pool)
