"""MNIST and the datasets that share its format."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from PIL import Image

from ... import _functions as ops
from ._published import StoredDataset, published
from .utils import download_and_extract_archive
from .vision import Transform, transformed

__all__ = ["KMNIST", "MNIST", "FashionMNIST"]


def _read_idx(path: Path, ndim: int) -> Any:
    raw = np.fromfile(path, np.uint8)
    header, values = raw[: 4 + 4 * ndim], raw[4 + 4 * ndim :]
    if not len(values) or list(header[:4]) != [0, 0, 8, ndim] or len(values) != header[4:].view(">u4").prod():
        raise RuntimeError(f"{path} is damaged: it is not a whole IDX file of bytes with {ndim} dimensions")
    return ops.tensor(values.reshape(header[4:].view(">u4")))


@published
class MNIST(StoredDataset):
    train_data = test_data = property(lambda self: self.data)
    train_labels = test_labels = property(lambda self: self.targets)
    class_to_idx = property(lambda self: {name: n for n, name in enumerate(self.classes)})
    raw_folder = property(lambda self: os.path.join(self.root, type(self).__name__, "raw"))
    mirrors: list[str]
    resources: list[list[str]]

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
        images, labels = (
            Path(self.raw_folder, f"{'train' if train else 't10k'}-{part}-ubyte")
            for part in ("images-idx3", "labels-idx1")
        )
        for path in (images, labels):
            if not path.is_file():
                raise self._missing(path)
        self.data, self.targets = _read_idx(images, 3), _read_idx(labels, 1).astype(paddle.int64)

    def _is_unpacked(self, name: str) -> bool:
        return Path(self.raw_folder, name).with_suffix("").is_file()

    def _check_exists(self) -> bool:
        return all(self._is_unpacked(name) for name, _ in self.resources)

    def download(self) -> None:
        for name, md5 in self.resources:
            if not self._is_unpacked(name):
                download_and_extract_archive(self.mirrors[0] + name, self.raw_folder, md5=md5)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return transformed(self, Image.fromarray(self.data[index].numpy()), int(self.targets[index]))

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


@published
class FashionMNIST(MNIST):
    pass


@published
class KMNIST(MNIST):
    pass
