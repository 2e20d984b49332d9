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

_DIGITS = "zero one two three four five six seven eight nine"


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
    address = "https://ossci-datasets.s3.amazonaws.com/mnist/"
    checksums = (
        "f68b3c2dcbeaaa9fbdd348bbdeb94873",
        "d53e105ee54ea40749a09fcbcd1e9432",
        "9fb629c4189551a2d022fa330f9573f3",
        "ec29112dd5afa0611ce80d1b7f02629c",
    )
    _names = tuple(f"{at} - {name}" for at, name in enumerate(_DIGITS.split()))
    train_data = test_data = property(lambda self: self.data)
    train_labels = test_labels = property(lambda self: self.targets)

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform, target_transform)
        self.train, self.classes, arrays = train, list(self._names), []
        for part, md5 in zip(("images-idx3", "labels-idx1"), self.checksums[0 if train else 2 :]):
            name = f"{'train' if train else 't10k'}-{part}-ubyte"
            path, url = Path(self.root, type(self).__name__, "raw", name), f"{self.address}{name}.gz" * download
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
    address = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"
    checksums = (
        "8d4fb7e6c68d591d4c3dfef9ec88bf0d",
        "25c81989df183df01b3e8a0aad5dffbe",
        "bef4ecab320f06d8554ea6380940ec79",
        "bb300cfdad3c16e7a12a480ee83cd310",
    )
    _names = ("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot")


class CIFAR10(_Images):
    url, checksum = "https://www.cs.toronto.edu/~kriz/cifar-10-python.tar.gz", "c58f30108f718f92721af3b95e74349a"
    base_folder = "cifar-10-batches-py"
    train_list: Any = (
        ("data_batch_1", "c99cafc152244af753f735de768cd75f"),
        ("data_batch_2", "d4bba439e000b95fd0a9bffe97cbabec"),
        ("data_batch_3", "54ebc095f3ab1f0389bbae665268c751"),
        ("data_batch_4", "634d18415352ddfa80567beed471001a"),
        ("data_batch_5", "482c414d41f54cd18b22e5b47cb7c3cb"),
    )
    test_list = (("test_batch", "40351d587109b95175f43aff81a1287e"),)
    names_file = ("batches.meta", "5ff9c542aee3614f3951f8cda6e48888")

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform, target_transform)
        self.train, folder = train, Path(self.root, self.base_folder)
        files = [self.names_file, *(self.train_list if train else self.test_list)]
        if download and not all((folder / name).exists() for name, _ in files):
            _checked(packed := Path(self.root, self.url.rpartition("/")[2]), self.checksum, self.url)
            with tarfile.open(packed) as archive:
                archive.extractall(self.root, filter="data")
        # The checksums are what makes these pickles safe to load.
        names, *batches = (pickle.loads(_checked(folder / name, md5), encoding="latin1") for name, md5 in files)
        prefix = "fine_" * ("fine_label_names" in names)
        self.data = np.vstack([each["data"] for each in batches]).reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        self.targets = [label for each in batches for label in each[f"{prefix}labels"]]
        self.classes = names[f"{prefix}label_names"]

    def __len__(self) -> int:
        return len(self.data)

    def _sample(self, index: int) -> tuple[Any, int]:
        return Image.fromarray(self.data[index]), self.targets[index]


class CIFAR100(CIFAR10):
    url, checksum = "https://www.cs.toronto.edu/~kriz/cifar-100-python.tar.gz", "eb9058c3a382ffc7106e4002c42a8d85"
    base_folder = "cifar-100-python"
    train_list = (("train", "16019d7e3df5f24257cddd939b257f8d"),)
    test_list = (("test", "f0ef6b0ae62326f3e7ffdfab6717acfc"),)
    names_file = ("meta", "7973b15100ade9c7d40fb424638fde48")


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
