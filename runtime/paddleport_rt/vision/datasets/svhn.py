"""Street View House Numbers."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from PIL import Image

from ._published import StoredDataset, published
from .utils import check_integrity, download_url
from .vision import Transform, transformed

__all__ = ["SVHN"]


@published
class SVHN(StoredDataset):
    split_list: dict[str, list[str]]

    def __init__(
        self,
        root: Any,
        split: str = "train",
        transform: Transform = None,
        target_transform: Transform = None,
        download: bool = False,
    ) -> None:
        from scipy.io import loadmat

        super().__init__(root, transform=transform, target_transform=target_transform)
        if split not in self.split_list:
            raise ValueError(f"Unknown value '{split}' for argument split. Valid values are {list(self.split_list)}.")
        self.split, (self.url, self.filename, self.file_md5) = split, self.split_list[split]
        if download:
            download_url(self.url, self.root, self.filename, self.file_md5)
        if not check_integrity(path := os.path.join(self.root, self.filename), self.file_md5):
            raise self._missing(path)
        stored = loadmat(path)
        # The file labels the digit 0 as 10.
        self.data, self.labels = stored["X"].transpose(3, 2, 0, 1), stored["y"].astype(np.int64).ravel() % 10

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return transformed(self, Image.fromarray(self.data[index].transpose(1, 2, 0)), int(self.labels[index]))
