"""Pooling each region from the level of a pyramid that suits its size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor, cast
from ...nn.modules.utils import _pair
from ._regions import _in_order, _rois, roi_align
from .boxes import box_area

__all__ = ["LevelMapper", "MultiScaleRoIAlign"]


class LevelMapper:
    """Equation 1 of the FPN paper, counted from the first level."""

    def __init__(
        self, k_min: int, k_max: int, canonical_scale: int = 224, canonical_level: int = 4, eps: float = 1e-6
    ) -> None:
        self.k_min, self.k_max, self.s0, self.lvl0, self.eps = k_min, k_max, canonical_scale, canonical_level, eps

    def __call__(self, boxlists: Sequence[Tensor]) -> Tensor:
        levels = ops.log2(ops.sqrt(box_area(ops.cat(boxlists))) / self.s0) + self.lvl0 + self.eps
        return cast(ops.clamp(ops.nan_to_num(ops.floor(levels)), self.k_min, self.k_max), paddle.int64) - self.k_min


class MultiScaleRoIAlign(nn.Module):
    def __init__(
        self,
        featmap_names: Sequence[str],
        output_size: Any,
        sampling_ratio: int,
        *,
        canonical_scale: int = 224,
        canonical_level: int = 4,
    ) -> None:
        super().__init__()
        self.featmap_names, self.output_size, self.sampling_ratio = featmap_names, _pair(output_size), sampling_ratio
        self.canonical_scale, self.canonical_level = canonical_scale, canonical_level
        self.scales: list[float] | None = None
        self.map_levels: LevelMapper | None = None

    def forward(self, x: dict[str, Tensor], boxes: Sequence[Tensor], image_shapes: Sequence[Sequence[int]]) -> Tensor:
        maps, rois = [each for name, each in x.items() if name in self.featmap_names], _rois(boxes)
        if self.scales is None or self.map_levels is None:
            height = max(shape[0] for shape in image_shapes)
            self.scales = [2.0 ** round(math.log2(each.shape[-2] / height)) for each in maps]
            first, last = (int(-math.log2(self.scales[end])) for end in (0, -1))
            self.map_levels = LevelMapper(first, last, self.canonical_scale, self.canonical_level)
        levels = self.map_levels([rois[:, 1:]])
        groups = [ops.where(levels == n)[0] for n in range(len(maps))]
        pooled = [
            roi_align(each, rois[group], self.output_size, scale, self.sampling_ratio)
            for each, group, scale in zip(maps, groups, self.scales)
        ]
        return _in_order(pooled, groups)
