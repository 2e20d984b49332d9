"""A padded batch, with the size that each image had."""

from __future__ import annotations

from typing import Any

from .... import method
from ...._core.dtypes import Tensor

__all__ = ["ImageList"]


class ImageList:
    def __init__(self, tensors: Tensor, image_sizes: list[Any]) -> None:
        self.tensors, self.image_sizes = tensors, image_sizes

    def to(self, device: Any) -> ImageList:
        return ImageList(method.to(self.tensors, device), self.image_sizes)
