"""Random images, for trying a pipeline."""

from __future__ import annotations

from typing import Any

from ... import _functions as ops
from ...random import Generator
from ..transforms.functional import to_pil_image
from .vision import Transform, VisionDataset, transformed

__all__ = ["FakeData"]


class FakeData(VisionDataset):
    def __init__(
        self,
        size: int = 1000,
        image_size: tuple[int, int, int] = (3, 224, 224),
        num_classes: int = 10,
        transform: Transform = None,
        target_transform: Transform = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(transform=transform, target_transform=target_transform)
        self.size, self.image_size, self.num_classes, self.random_offset = size, image_size, num_classes, random_offset

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        if index >= len(self):
            raise IndexError(f"{type(self).__name__} index out of range")
        own = Generator().manual_seed(index + self.random_offset)
        image = to_pil_image(ops.randn(*self.image_size, generator=own))
        image, target = transformed(self, image, ops.randint(0, self.num_classes, (1,), generator=own)[0])
        return image, target.item()

    def __len__(self) -> int:
        return self.size
