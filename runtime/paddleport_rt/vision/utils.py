"""`torchvision.utils`: laying images out in a grid, drawing on them, and saving them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor, is_tensor
from ..nn import functional as F
from ._drawing import draw_bounding_boxes, draw_keypoints, draw_segmentation_masks
from .transforms.functional import to_pil_image

__all__ = ["draw_bounding_boxes", "draw_keypoints", "draw_segmentation_masks", "make_grid", "save_image"]


def _stretched(images: Tensor, value_range: Sequence[float] | None) -> Tensor:
    low, high = value_range or (ops.min(images).item(), ops.max(images).item())
    return (ops.clamp(images, low, high) - low) / max(high - low, 1e-5)


def make_grid(
    tensor: Tensor | list[Tensor],
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: tuple[float, float] | None = None,
    scale_each: bool = False,
    pad_value: float = 0.0,
) -> Tensor:
    if not is_tensor(tensor) and not isinstance(tensor, list):
        raise TypeError(f"tensor or list of tensors expected, got {type(tensor)}")
    images = (ops.stack(tensor) if isinstance(tensor, list) else tensor).detach()
    images = images[(None,) * (4 - images.ndim) + (...,)]
    images = ops.cat([images] * 3, 1) if images.shape[1] == 1 else images
    if normalize:
        images = ops.cat([_stretched(each, value_range) for each in (ops.split(images, 1) if scale_each else [images])])
    count, channels, height, width = images.shape
    if count == 1:
        return images[0]
    columns = min(nrow, count)
    cells = F.pad(images, (padding, 0, padding, 0, 0, 0, 0, -count % columns), value=pad_value)
    cells = ops.permute(ops.reshape(cells, (-1, columns, channels, height + padding, width + padding)), (2, 0, 3, 1, 4))
    grid = ops.reshape(cells, (channels, -1, columns * (width + padding)))
    return F.pad(grid, (0, padding, 0, padding), value=pad_value)


def save_image(tensor: Tensor | list[Tensor], fp: Any, format: str | None = None, **kwargs: Any) -> None:
    levels = ops.clamp(ops.add(ops.mul(make_grid(tensor, **kwargs), 255), 0.5), 0, 255)
    to_pil_image(levels.astype(paddle.uint8)).save(fp, format=format)
