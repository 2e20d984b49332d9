"""Resizing as layers."""

from __future__ import annotations

from typing import Any

from ..._core.dtypes import Tensor
from .. import functional as F
from ..common_types import _size_any_t
from ._shared import (
    describe,
    store,
)
from .module import Module

__all__ = ["Upsample", "UpsamplingBilinear2d", "UpsamplingNearest2d"]


class Upsample(Module):
    def __init__(
        self,
        size: _size_any_t | None = None,
        scale_factor: Any = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        store(self, name=type(self).__name__, size=size, mode=mode, align_corners=align_corners)
        self.recompute_scale_factor = recompute_scale_factor
        self.scale_factor: Any = None
        if scale_factor:
            self.scale_factor = (
                tuple(map(float, scale_factor)) if isinstance(scale_factor, tuple) else float(scale_factor)
            )

    def forward(self, input: Tensor) -> Tensor:
        settings = self.size, self.scale_factor, self.mode, self.align_corners, self.recompute_scale_factor
        return F.interpolate(input, *settings)

    def extra_repr(self) -> str:
        return f"{describe(self, 'size' if self.scale_factor is None else 'scale_factor')}, mode={self.mode!r}"


class UpsamplingNearest2d(Upsample):
    def __init__(self, size: _size_any_t | None = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: _size_any_t | None = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "bilinear", align_corners=True)
