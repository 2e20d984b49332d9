"""torchvision's usual datasets, from the files that it keeps. Paddle's have other files, and give arrays."""

import gzip
import hashlib
import os
import pickle
import tarfile
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import numpy as np
import paddle
from PIL import Image

from paddleport_rt.vision.published import table


def _checked(path: Path, md5: str, url: str | None = None) -> bytes:
    """The file's contents. With a URL, a missing file is fetched."""
    if not path.exists() and not url:
        raise RuntimeError(f"{path} is missing; pass download=True to fetch it")
    contents = path.read_bytes() if path.exists() else urlopen(str(url)).read()
    if hashlib.md5(contents, usedforsecurity=False).hexdigest() != md5:
        raise RuntimeError(f"{path if path.exists() else url} is damaged: its MD5 is not {md5}")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (partial := path.with_suffix(f".{os.getpid()}")).write_bytes(contents)
        partial.replace(path)
    return contents


class _Images(paddle.io.Dataset):
    """`_sample` gives an image and its label."""

    _sample: Any

    def __init__(self, root: Any, transform: Any, target_transform: Any) -> None:
        self.root, self.transform, self.target_transform = os.path.expanduser(root), transform, target_transform

    @property
    def class_to_idx(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.classes)}

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        image, target = self._sample(int(index))
        image = image if self.transform is None else self.transform(image)
        return image, target if self.target_transform is None else self.target_transform(target)


class MNIST(_Images):
    mirrors = table("datasets")["MNIST"]["mirrors"]
    resources = table("datasets")["MNIST"]["resources"]
    classes = table("datasets")["MNIST"]["classes"]
    train_data = test_data = property(lambda self: self.data)
    train_labels = test_labels = property(lambda self: self.targets)

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform, target_transform)
        self.train, self.classes, arrays = train, list(self.classes), []
        for name, md5 in self.resources[:2] if train else self.resources[2:]:
            path = Path(self.root, type(self).__name__, "raw", name.removesuffix(".gz"))
            url = self.mirrors[0] + name if download else None
            raw = path.read_bytes() if path.exists() else gzip.decompress(_checked(path.with_suffix(".gz"), md5, url))
            arrays.append(
                np.frombuffer(raw, np.uint8, offset=4 + 4 * raw[3]).reshape(np.frombuffer(raw, ">u4", raw[3], 4))
            )
        self.data, self.targets = (
            paddle.to_tensor(each, place="cpu") for each in (arrays[0], arrays[1].astype("int64"))
        )

    def __len__(self) -> int:
        return len(self.data)

    def _sample(self, index: int) -> tuple[Any, int]:
        return Image.fromarray(self.data[index].numpy()), int(self.targets[index])


class FashionMNIST(MNIST):
    mirrors = table("datasets")["FashionMNIST"]["mirrors"]
    resources = table("datasets")["FashionMNIST"]["resources"]
    classes = table("datasets")["FashionMNIST"]["classes"]


class CIFAR10(_Images):
    url = table("datasets")["CIFAR10"]["url"]
    tgz_md5 = table("datasets")["CIFAR10"]["tgz_md5"]
    base_folder = table("datasets")["CIFAR10"]["base_folder"]
    train_list = table("datasets")["CIFAR10"]["train_list"]
    test_list = table("datasets")["CIFAR10"]["test_list"]
    meta = table("datasets")["CIFAR10"]["meta"]

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform, target_transform)
        self.train, folder = train, Path(self.root, self.base_folder)
        files = [(self.meta["filename"], self.meta["md5"]), *(self.train_list if train else self.test_list)]
        if download and not all((folder / name).exists() for name, _ in files):
            _checked(packed := Path(self.root, self.url.rpartition("/")[2]), self.tgz_md5, self.url)
            with tarfile.open(packed) as archive:
                archive.extractall(self.root, filter="data")
        # The checksums are what makes these pickles safe to load.
        names, *batches = (pickle.loads(_checked(folder / name, md5), encoding="latin1") for name, md5 in files)
        self.data = np.vstack([each["data"] for each in batches]).reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        self.targets = [label for each in batches for label in each.get("labels") or each["fine_labels"]]
        self.classes = names[self.meta["key"]]

    def __len__(self) -> int:
        return len(self.data)

    def _sample(self, index: int) -> tuple[Any, int]:
        return Image.fromarray(self.data[index]), self.targets[index]


class CIFAR100(CIFAR10):
    url = table("datasets")["CIFAR100"]["url"]
    tgz_md5 = table("datasets")["CIFAR100"]["tgz_md5"]
    base_folder = table("datasets")["CIFAR100"]["base_folder"]
    train_list = table("datasets")["CIFAR100"]["train_list"]
    test_list = table("datasets")["CIFAR100"]["test_list"]
    meta = table("datasets")["CIFAR100"]["meta"]


class ImageFolder(_Images):
    """With one folder for each class."""

    endings = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")

    def __init__(self, root: Any, transform: Any = None, target_transform: Any = None) -> None:
        super().__init__(root, transform, target_transform)
        self.classes = sorted(each.name for each in os.scandir(self.root) if each.is_dir())
        self.samples = self.imgs = [
            (os.path.join(folder, file), number)
            for number, name in enumerate(self.classes)
            for folder, _, files in sorted(os.walk(os.path.join(self.root, name), followlinks=True))
            for file in sorted(files)
            if file.lower().endswith(self.endings)
        ]
        self.targets = [number for _, number in self.samples]
        if not self.classes or len(set(self.targets)) < len(self.classes):
            raise FileNotFoundError(f"{self.root} needs one folder for each class, and images in each")

    def __len__(self) -> int:
        return len(self.samples)

    def _sample(self, index: int) -> tuple[Any, int]:
        path, target = self.samples[index]
        with Image.open(path) as image:
            return image.convert("RGB"), target
