"""Datasets whose targets are `tv_tensors`, so that the v2 transforms move them with the image."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection
from typing import Any

from ... import _functions as ops
from ..published import table
from ..transforms.v2.functional import convert_bounding_box_format, get_size
from ..tv_tensors import BoundingBoxes, Mask
from ._published import StoredDataset
from .coco import CocoCaptions, CocoDetection
from .fakedata import FakeData
from .folder import DatasetFolder
from .vision import JointDataset, VisionDataset
from .voc import VOCDetection, VOCSegmentation

_COCO_FIELDS = ("segmentation", "area", "iscrowd", "bbox", "category_id")
_TRANSFORMS = ("transform", "target_transform", "transforms")


def _coco_mask(outline: Any, size: tuple[int, ...]) -> Any:
    """From polygons, or from run lengths that may be compressed."""
    from pycocotools import mask

    if isinstance(outline, list):
        outline = mask.merge(mask.frPyObjects(outline, *size))
    elif not isinstance(outline["counts"], str):
        outline = mask.frPyObjects(outline, *size)
    return ops.tensor(mask.decode(outline))


def _coco(dataset: Any, index: int, image: Any, objects: list[Any], keys: set[str]) -> dict[str, Any]:
    if not objects:
        return {"image_id": dataset.ids[index]}

    def column(field: str) -> list[Any]:
        return [each[field] for each in objects]

    size = tuple(get_size(image))
    makers: dict[str, Callable[[], Any]] = {
        "image_id": lambda: dataset.ids[index],
        "boxes": lambda: convert_bounding_box_format(
            BoundingBoxes(column("bbox"), format="XYWH", canvas_size=size), new_format="XYXY"
        ),
        "masks": lambda: Mask(ops.stack([_coco_mask(each, size) for each in column("segmentation")])),
        "labels": lambda: ops.tensor(column("category_id")),
    }
    made = {key: make() for key, make in makers.items() if key in keys}
    return made | {key: column(key) for key in _COCO_FIELDS if key in keys}


def _voc(dataset: Any, index: int, image: Any, parsed: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    objects, target = parsed["annotation"]["object"], parsed if "annotation" in keys else {}
    if not objects and keys - {"annotation"}:
        raise KeyError(f"{dataset.annotations[index]} has no objects")
    if "boxes" in keys:
        corners = [[int(each["bndbox"][side]) for side in ("xmin", "ymin", "xmax", "ymax")] for each in objects]
        target["boxes"] = BoundingBoxes(corners, format="XYXY", canvas_size=(image.height, image.width))
    if "labels" in keys:
        target["labels"] = ops.tensor([table("categories")["voc"].index(each["name"]) for each in objects])
    return target


# For each kind of dataset: what makes its target, the keys that it gives by default, and those it can also give.
_TARGETS: dict[Any, tuple[Callable[..., Any], set[str], set[str]]] = {
    (CocoCaptions, StoredDataset, DatasetFolder, FakeData): (
        lambda dataset, n, image, given, keys: given,
        set(),
        set(),
    ),
    CocoDetection: (_coco, {"image_id", "boxes", "labels"}, {"masks", *_COCO_FIELDS}),
    VOCDetection: (_voc, {"boxes", "labels"}, {"annotation"}),
    VOCSegmentation: (lambda dataset, n, image, given, keys: Mask(given), set(), set()),
}


class _Wrapped:
    """Takes over the dataset's transforms, to run them after the target is made."""

    def __init__(self, dataset: VisionDataset, target_keys: Collection[str] | None) -> None:
        row = next((row for kinds, row in _TARGETS.items() if isinstance(dataset, kinds)), None)
        if row is None:
            raise TypeError(f"the targets of {type(dataset).__name__} are unknown; make them tv_tensors yourself")
        self._make_target, usual, further = row
        self._keys = usual if target_keys is None else usual | further if target_keys == "all" else set(target_keys)
        if not self._keys <= usual | further or (target_keys is not None and not usual):
            raise ValueError(f"the target_keys of {type(dataset).__name__} are {sorted(usual | further)}")
        self._dataset, self._target_keys = dataset, target_keys
        for name in _TRANSFORMS:
            vars(self)[name], vars(dataset)[name] = getattr(dataset, name), None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._dataset, name)

    def _sample(self, index: int) -> tuple[Any, Any]:
        image, target = self._dataset[index]
        return image, self._make_target(self._dataset, index, image, target, self._keys)

    __getitem__ = JointDataset.__getitem__

    def __len__(self) -> int:
        return len(self._dataset)

    def __reduce__(self) -> tuple[Any, ...]:
        dataset = copy.copy(self._dataset)
        vars(dataset).update({name: getattr(self, name) for name in _TRANSFORMS})
        return wrap_dataset_for_transforms_v2, (dataset, self._target_keys)


def wrap_dataset_for_transforms_v2(dataset: VisionDataset, target_keys: Collection[str] | None = None) -> Any:
    return type(f"Wrapped{type(dataset).__name__}", (_Wrapped, type(dataset)), {})(dataset, target_keys)
