"""Pascal VOC."""

from __future__ import annotations

import os
from typing import Any
from xml.etree import ElementTree

from PIL import Image

from ..published import table
from .folder import pil_loader
from .utils import download_and_extract_archive
from .vision import JointDataset, Transform

__all__ = ["DATASET_YEAR_DICT", "VOCDetection", "VOCSegmentation"]

DATASET_YEAR_DICT = table("datasets")["VOC"]


class _VOCBase(JointDataset):
    _SPLITS_DIR: str
    _TARGET_DIR: str
    _TARGET_FILE_EXT: str

    def __init__(
        self,
        root: Any,
        year: str = "2012",
        image_set: str = "train",
        download: bool = False,
        transform: Transform = None,
        target_transform: Transform = None,
        transforms: Transform = None,
    ) -> None:
        super().__init__(root, transforms, transform, target_transform)
        release = DATASET_YEAR_DICT.get(f"{year}-test" if image_set == "test" else year)
        if release is None or image_set not in ("train", "trainval", "val", "test"):
            raise ValueError(
                f"VOC has no set {image_set!r} for year {year!r}. "
                "The years '2007' to '2012' have 'train', 'trainval' and 'val', and '2007' also has 'test'."
            )
        self.year, self.image_set = year, image_set
        self.url, self.filename, self.md5 = release["url"], release["filename"], release["md5"]
        if download:
            download_and_extract_archive(self.url, self.root, filename=self.filename, md5=self.md5)
        if not os.path.isdir(folder := os.path.join(self.root, release["base_dir"])):
            raise self._missing(folder)
        with open(os.path.join(folder, "ImageSets", self._SPLITS_DIR, f"{image_set}.txt")) as file:
            names = [line.strip() for line in file]
        self.images = [os.path.join(folder, "JPEGImages", f"{name}.jpg") for name in names]
        self.targets = [os.path.join(folder, self._TARGET_DIR, name + self._TARGET_FILE_EXT) for name in names]

    def __len__(self) -> int:
        return len(self.images)


class VOCSegmentation(_VOCBase):
    _SPLITS_DIR, _TARGET_DIR, _TARGET_FILE_EXT = "Segmentation", "SegmentationClass", ".png"
    masks = property(lambda self: self.targets)

    def _sample(self, index: int) -> tuple[Any, Any]:
        return pil_loader(self.images[index]), Image.open(self.masks[index])


class VOCDetection(_VOCBase):
    _SPLITS_DIR, _TARGET_DIR, _TARGET_FILE_EXT = "Main", "Annotations", ".xml"
    annotations = property(lambda self: self.targets)

    def _sample(self, index: int) -> tuple[Any, Any]:
        return pil_loader(self.images[index]), self.parse_voc_xml(ElementTree.parse(self.annotations[index]).getroot())

    @staticmethod
    def parse_voc_xml(node: ElementTree.Element) -> dict[str, Any]:
        """A tag that repeats gives a list. So do an annotation's objects, however many there are."""
        if not len(node):
            return {node.tag: node.text.strip()} if node.text else {}
        found: dict[str, list[Any]] = {}
        for child in node:
            for tag, value in VOCDetection.parse_voc_xml(child).items():
                found.setdefault(tag, []).append(value)
        fields = {tag: values if values[1:] else values[0] for tag, values in found.items()}
        return {node.tag: {**fields, "object": found.get("object", [])} if node.tag == "annotation" else fields}
