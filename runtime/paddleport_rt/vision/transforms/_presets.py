"""The preprocessing that pretrained weights expect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core.dtypes import Tensor
from . import functional as F
from ._base import Step
from .functional._images import BILINEAR, Picture, is_pil

__all__ = ["ImageClassification", "ObjectDetection", "SemanticSegmentation"]

Numbers = Sequence[float]
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def _as_floats(img: Picture) -> Tensor:
    return F.convert_image_dtype(F.pil_to_tensor(img) if is_pil(img) else img)


class ImageClassification(Step):
    def __init__(
        self,
        *,
        crop_size: int,
        resize_size: int = 256,
        mean: Numbers = MEAN,
        std: Numbers = STD,
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        self._keep(crop_size=[crop_size], resize_size=[resize_size], mean=list(mean), std=list(std))
        self.interpolation, self.antialias = interpolation, antialias

    def forward(self, img: Picture) -> Tensor:
        img = F.center_crop(F.resize(img, self.resize_size, self.interpolation, None, self.antialias), self.crop_size)
        return F.normalize(_as_floats(img), self.mean, self.std)


class ObjectDetection(Step):
    def forward(self, img: Picture) -> Tensor:
        return _as_floats(img)


class SemanticSegmentation(Step):
    def __init__(
        self,
        *,
        resize_size: int | None,
        mean: Numbers = MEAN,
        std: Numbers = STD,
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        self._keep(resize_size=None if resize_size is None else [resize_size], mean=list(mean), std=list(std))
        self.interpolation, self.antialias = interpolation, antialias

    def forward(self, img: Picture) -> Tensor:
        if self.resize_size is not None:
            img = F.resize(img, self.resize_size, self.interpolation, None, self.antialias)
        return F.normalize(_as_floats(img), self.mean, self.std)
