"""Datasets with one folder for each class."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

from PIL import Image

from .vision import Transform, VisionDataset, transformed

__all__ = [
    "IMG_EXTENSIONS",
    "DatasetFolder",
    "ImageFolder",
    "default_loader",
    "find_classes",
    "has_file_allowed_extension",
    "is_image_file",
    "make_dataset",
    "pil_loader",
]

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")
Check = Callable[[str], bool] | None


def has_file_allowed_extension(filename: str, extensions: Any) -> bool:
    return filename.lower().endswith(extensions if isinstance(extensions, str) else tuple(extensions))


def is_image_file(filename: str) -> bool:
    return has_file_allowed_extension(filename, IMG_EXTENSIONS)


def pil_loader(path: Any) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("RGB")


default_loader = pil_loader


def find_classes(directory: Any) -> tuple[list[str], dict[str, int]]:
    classes = sorted(entry.name for entry in os.scandir(directory) if entry.is_dir())
    if not classes:
        raise FileNotFoundError(f"Couldn't find any class folder in {directory}.")
    return classes, {name: n for n, name in enumerate(classes)}


def make_dataset(
    directory: Any,
    class_to_idx: dict[str, int] | None = None,
    extensions: Any = None,
    is_valid_file: Check = None,
    allow_empty: bool = False,
) -> list[tuple[str, int]]:
    directory = os.path.expanduser(directory)
    class_to_idx = find_classes(directory)[1] if class_to_idx is None else class_to_idx
    if not class_to_idx or (extensions is None) == (is_valid_file is None):
        raise ValueError("give at least one class, and exactly one of extensions and is_valid_file")
    wanted = is_valid_file or functools.partial(has_file_allowed_extension, extensions=extensions)
    found = {}
    for name in sorted(class_to_idx):
        folders = sorted(os.walk(os.path.join(directory, name), followlinks=True))
        paths = (os.path.join(folder, file) for folder, _, files in folders for file in sorted(files))
        found[name] = list(filter(wanted, paths))
    if not allow_empty and (empty := [name for name, paths in found.items() if not paths]):
        hint = "" if extensions is None else f" Supported extensions are: {extensions}"
        raise FileNotFoundError(f"Found no valid file for the classes {', '.join(empty)}.{hint}")
    return [(path, class_to_idx[name]) for name, paths in found.items() for path in paths]


class DatasetFolder(VisionDataset):
    make_dataset = staticmethod(make_dataset)

    def __init__(
        self,
        root: Any,
        loader: Callable[[str], Any],
        extensions: Any = None,
        transform: Transform = None,
        target_transform: Transform = None,
        is_valid_file: Check = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        classes, indices = self.find_classes(self.root)
        self.samples = self.make_dataset(
            self.root, class_to_idx=indices, extensions=extensions, is_valid_file=is_valid_file, allow_empty=allow_empty
        )
        self.loader, self.extensions, self.classes, self.class_to_idx = loader, extensions, classes, indices
        self.targets = [sample[1] for sample in self.samples]

    def find_classes(self, directory: Any) -> tuple[list[str], dict[str, int]]:
        return find_classes(directory)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        path, target = self.samples[index]
        return transformed(self, self.loader(path), target)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(DatasetFolder):
    def __init__(
        self,
        root: Any,
        transform: Transform = None,
        target_transform: Transform = None,
        loader: Callable[[str], Any] = default_loader,
        is_valid_file: Check = None,
        allow_empty: bool = False,
    ) -> None:
        extensions = IMG_EXTENSIONS if is_valid_file is None else None
        super().__init__(root, loader, extensions, transform, target_transform, is_valid_file, allow_empty)
        self.imgs = self.samples
