"""CIFAR-10 and CIFAR-100."""

from __future__ import annotations

import pickle
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ._published import StoredDataset, published
from .utils import check_integrity, download_and_extract_archive
from .vision import Transform, transformed

__all__ = ["CIFAR10", "CIFAR100"]


@published
class CIFAR10(StoredDataset):
    base_folder: str
    url: str
    filename: str
    tgz_md5: str
    train_list: list[list[str]]
    test_list: list[list[str]]
    meta: dict[str, str]

    def __init__(
        self,
        root: Any,
        train: bool = True,
        transform: Transform = None,
        target_transform: Transform = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.train = train
        if download:
            self.download()
        batches = [self._read(*each) for each in (self.train_list if train else self.test_list)]
        self.data = np.vstack([batch["data"] for batch in batches]).reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        self.targets = [label for batch in batches for label in batch["labels" if "labels" in batch else "fine_labels"]]
        self._load_meta()

    def _load_meta(self) -> None:
        self.classes = self._read(self.meta["filename"], self.meta["md5"])[self.meta["key"]]
        self.class_to_idx = {name: n for n, name in enumerate(self.classes)}

    def _check_integrity(self) -> bool:
        files = self.train_list + self.test_list
        return all(check_integrity(Path(self.root, self.base_folder, name), md5) for name, md5 in files)

    def _read(self, name: str, md5: str) -> dict[str, Any]:
        """The checksum is what makes the pickle safe to load."""
        path = Path(self.root, self.base_folder, name)
        if not check_integrity(path, md5):
            raise self._missing(path)
        return pickle.loads(path.read_bytes(), encoding="latin1")

    def download(self) -> None:
        if not self._check_integrity():
            download_and_extract_archive(self.url, self.root, filename=self.filename, md5=self.tgz_md5)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return transformed(self, Image.fromarray(self.data[index]), self.targets[index])

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


@published
class CIFAR100(CIFAR10):
    pass
