"""Boxes on an image, and their formats."""

from __future__ import annotations

import enum
from typing import Any

from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ._tv_tensor import TVTensor


class BoundingBoxFormat(enum.Enum):
    XYXY = "XYXY"
    XYWH = "XYWH"
    CXCYWH = "CXCYWH"
    XYWHR = "XYWHR"
    CXCYWHR = "CXCYWHR"
    XYXYXYXY = "XYXYXYXY"


def is_rotated_bounding_format(format: BoundingBoxFormat | str) -> bool:
    return getattr(format, "value", format) in ("XYWHR", "CXCYWHR", "XYXYXYXY")


def upright_format(format: BoundingBoxFormat | str) -> BoundingBoxFormat:
    format = BoundingBoxFormat[format.upper()] if isinstance(format, str) else format
    if is_rotated_bounding_format(format):
        refuse("torchvision.tv_tensors.BoundingBoxes", "rotated boxes are not covered; hold their corners as KeyPoints")
    return format


def checked_clamping_mode(mode: str | None) -> str | None:
    if mode not in (None, "soft", "hard"):
        raise ValueError(f"clamping_mode is 'soft', 'hard' or None, not {mode!r}")
    return mode


class BoundingBoxes(TVTensor):
    _metadata = ("format", "canvas_size", "clamping_mode")

    def __new__(
        cls, data: Any, *, format: Any, canvas_size: Any, clamping_mode: str | None = "soft", **options: Any
    ) -> Any:
        return cls._wrap(
            cls._to_tensor(data, **options), format=format, canvas_size=canvas_size, clamping_mode=clamping_mode
        )

    @classmethod
    def _wrap(cls, tensor: Tensor, **metadata: Any) -> Any:
        checked_clamping_mode(metadata["clamping_mode"])
        return super()._wrap(tensor, **{**metadata, "format": upright_format(metadata["format"])})

    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim not in (1, 2):
            raise ValueError(f"boxes have shape (N, 4), not {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 1 else tensor
