"""The boxes from which a detector's predictions start."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from .... import _functions as ops
from .... import method, nn
from ...._core.dtypes import DType, Tensor
from ._utils import Tensors
from .image_list import ImageList

__all__ = ["AnchorGenerator", "DefaultBoxGenerator"]


def _grid(ys: Tensor, xs: Tensor) -> Tensor:
    """The points (x, y), row by row, in shape (N, 1, 2)."""
    return ops.reshape(ops.stack(ops.meshgrid(xs, ys, indexing="xy"), -1), (-1, 1, 2))


class AnchorGenerator(nn.Module):
    def __init__(self, sizes: Any = ((128, 256, 512),), aspect_ratios: Any = ((0.5, 1.0, 2.0),)) -> None:
        super().__init__()
        self.sizes = sizes if isinstance(sizes[0], (list, tuple)) else tuple((size,) for size in sizes)
        is_per_level = isinstance(aspect_ratios[0], (list, tuple))
        self.aspect_ratios = aspect_ratios if is_per_level else (aspect_ratios,) * len(sizes)
        self.cell_anchors = list(map(self.generate_anchors, self.sizes, self.aspect_ratios))

    def generate_anchors(
        self, scales: Any, aspect_ratios: Any, dtype: DType = paddle.float32, device: Any = "cpu"
    ) -> Tensor:
        scales, ratios = (ops.as_tensor(each, dtype=dtype, device=device) for each in (scales, aspect_ratios))
        stretch = ops.sqrt(ratios)[:, None]
        halves = ops.reshape(ops.stack([1 / stretch * scales, stretch * scales], -1), (-1, 2)) / 2
        return ops.round(ops.cat([-halves, halves], 1))

    def set_cell_anchors(self, dtype: DType, device: Any) -> None:
        self.cell_anchors = [method.to(each, device, dtype) for each in self.cell_anchors]

    def num_anchors_per_location(self) -> list[int]:
        return [len(sizes) * len(ratios) for sizes, ratios in zip(self.sizes, self.aspect_ratios)]

    def grid_anchors(self, grid_sizes: Sequence[Any], strides: Sequence[Any]) -> list[Tensor]:
        if len(grid_sizes) != len(self.cell_anchors):
            raise AssertionError(
                f"the backbone gives {len(grid_sizes)} feature maps, and the anchors have {len(self.cell_anchors)}; "
                "pass one tuple of sizes and one of aspect ratios for each map"
            )
        levels = []
        for size, steps, cell in zip(grid_sizes, strides, self.cell_anchors):
            points = _grid(*(ops.arange(count, device=cell.device) * step for count, step in zip(size, steps)))
            levels.append(ops.reshape(ops.cat([points, points], 2) + cell, (-1, 4)))
        return levels

    def forward(self, image_list: ImageList, feature_maps: Tensors) -> list[Tensor]:
        sizes = [each.shape[-2:] for each in feature_maps]
        strides = [[side // count for side, count in zip(image_list.tensors.shape[-2:], size)] for size in sizes]
        self.set_cell_anchors(feature_maps[0].dtype, feature_maps[0].device)
        levels = self.grid_anchors(sizes, strides)
        return [ops.cat(levels) for _ in image_list.image_sizes]


class DefaultBoxGenerator(nn.Module):
    """SSD's, whose scales are shares of the image."""

    def __init__(
        self,
        aspect_ratios: Sequence[Sequence[float]],
        min_ratio: float = 0.15,
        max_ratio: float = 0.9,
        scales: Sequence[float] | None = None,
        steps: Sequence[int] | None = None,
        clip: bool = True,
    ) -> None:
        super().__init__()
        count = len(aspect_ratios)
        if steps is not None and len(steps) != count:
            raise ValueError(f"there are {len(steps)} steps for {count} levels")
        if scales is None and count > 1:
            scales = [*(min_ratio + (max_ratio - min_ratio) * n / (count - 1) for n in range(count)), 1.0]
        self.scales = scales or [min_ratio, max_ratio]
        self.aspect_ratios, self.steps, self.clip = aspect_ratios, steps, clip
        self._wh_pairs = [self._shapes(level) for level in range(count)]

    def _shapes(self, level: int) -> Tensor:
        scale = self.scales[level]
        shapes = [[scale] * 2, [math.sqrt(scale * self.scales[level + 1])] * 2]
        for stretch in map(math.sqrt, self.aspect_ratios[level]):
            shapes += [[scale * stretch, scale / stretch], [scale / stretch, scale * stretch]]
        return ops.tensor(shapes, dtype=paddle.float32, device="cpu")

    def num_anchors_per_location(self) -> list[int]:
        return [2 + 2 * len(ratios) for ratios in self.aspect_ratios]

    def forward(self, image_list: ImageList, feature_maps: Tensors) -> list[Tensor]:
        (height, width), levels = image_list.tensors.shape[-2:], []
        for n, features in enumerate(feature_maps):
            counts, shapes = features.shape[-2:], self._wh_pairs[n]
            cells = counts if self.steps is None else (height / self.steps[n], width / self.steps[n])
            centres = _grid(*((ops.arange(count, device="cpu") + 0.5) / each for count, each in zip(counts, cells)))
            centres, reach = (
                method.to(centres, features.dtype),
                0.5 * (ops.clamp(shapes, 0, 1) if self.clip else shapes),
            )
            levels.append(ops.reshape(ops.cat([centres - reach, centres + reach], 2), (-1, 4)))
        shares = method.to(ops.cat(levels), feature_maps[0].device)
        return [shares * method.new_tensor(shares, [width, height] * 2) for _ in image_list.image_sizes]
