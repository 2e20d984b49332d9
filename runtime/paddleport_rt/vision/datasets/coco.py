"""MS COCO. As in torchvision, pycocotools reads the annotations."""

from __future__ import annotations

import os
from typing import Any

from .folder import pil_loader
from .vision import JointDataset, Transform

__all__ = ["CocoCaptions", "CocoDetection"]


class CocoDetection(JointDataset):
    def __init__(
        self,
        root: Any,
        annFile: Any,
        transform: Transform = None,
        target_transform: Transform = None,
        transforms: Transform = None,
    ) -> None:
        from pycocotools.coco import COCO

        super().__init__(root, transforms, transform, target_transform)
        self.coco = COCO(annFile)
        self.ids = sorted(self.coco.imgs)

    def _load_image(self, id: int) -> Any:
        return pil_loader(os.path.join(self.root, self.coco.imgs[id]["file_name"]))

    def _load_target(self, id: int) -> list[Any]:
        return self.coco.loadAnns(self.coco.getAnnIds(id))

    def _sample(self, index: int) -> tuple[Any, Any]:
        if not isinstance(index, int):
            raise ValueError(f"a COCO dataset takes an int as its index, not a {type(index).__name__}")
        return self._load_image(self.ids[index]), self._load_target(self.ids[index])

    def __len__(self) -> int:
        return len(self.ids)


class CocoCaptions(CocoDetection):
    def _load_target(self, id: int) -> list[Any]:
        return [each["caption"] for each in super()._load_target(id)]
