"""torchvision's usual transforms. Those that move pixels take PIL images. Paddle's draw from Python's generator."""

import enum
import math
from typing import Any

import numpy as np
import paddle
from paddle import nn
from PIL import Image, ImageEnhance, ImageOps

from .convolutions import _each_dimension


class InterpolationMode(enum.IntEnum):
    """With Pillow's numbers."""

    NEAREST = 0
    LANCZOS = 1
    BILINEAR = 2
    BICUBIC = 3
    BOX = 4
    HAMMING = 5


def _integer_below(limit: int) -> int:
    return int(paddle.randint(0, limit, [1]).item())


def _between(low: float, high: float) -> float:
    return float(paddle.empty([1]).uniform_(float(low), float(high)).item())


class Compose:
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        for transform in self.transforms:
            img = transform(img)
        return img


class Lambda:
    def __init__(self, lambd: Any) -> None:
        self.lambd = lambd

    def __call__(self, img: Any) -> Any:
        return self.lambd(img)


class ToTensor:
    def __call__(self, pic: Any) -> Any:
        mode = getattr(pic, "mode", "")
        pixels = np.atleast_3d(pic.convert("L") if mode == "1" else pic).transpose(2, 0, 1)
        pixels = pixels.astype(np.int16) if mode.startswith("I;16") else pixels
        return paddle.to_tensor(pixels / np.float32(255) if pixels.dtype == np.uint8 else pixels)


class Normalize(nn.Layer):
    def __init__(self, mean: Any, std: Any) -> None:
        super().__init__()
        self.__dict__.update(mean=mean, std=std)  # Paddle would make a tensor a buffer

    def forward(self, tensor: Any) -> Any:
        mean, std = (paddle.to_tensor(each, tensor.dtype, tensor.place) for each in (self.mean, self.std))
        mean, std = (each.reshape([-1, 1, 1]) if each.ndim == 1 else each for each in (mean, std))
        return (tensor - mean) / std


class Resize(nn.Layer):
    """One number is the length of the shorter side. Pillow always antialiases."""

    def __init__(self, size: Any, interpolation: Any = InterpolationMode.BILINEAR, *, antialias: Any = True) -> None:
        super().__init__()
        self.size, self.interpolation = size, interpolation

    def forward(self, img: Any) -> Any:
        sizes = [int(each) for each in np.ravel(self.size)]
        if len(sizes) == 1:
            longer = int(sizes[0] * np.max(img.size) / np.min(img.size))
            sizes = [longer, sizes[0]] if img.width <= img.height else [sizes[0], longer]
        return img.resize((sizes[1], sizes[0]), int(self.interpolation))


class CenterCrop(nn.Layer):
    def __init__(self, size: Any) -> None:
        super().__init__()
        self.size = _each_dimension(size, 2)

    def forward(self, img: Any) -> Any:
        height, width = self.size
        spare = img.width - width, img.height - height
        left, top = (round(each / 2) if each >= 0 else -(-each // 2) for each in spare)
        return img.crop((left, top, left + width, top + height))


class RandomCrop(nn.Layer):
    def __init__(self, size: Any, padding: Any = None) -> None:
        super().__init__()
        self.size, self.padding = _each_dimension(size, 2), padding

    def forward(self, img: Any) -> Any:
        left, top, right, bottom = _each_dimension(self.padding or 0, 4)
        img, (height, width) = img.crop((-left, -top, img.width + right, img.height + bottom)), self.size
        if img.size == (width, height):
            return img
        top, left = _integer_below(img.height - height + 1), _integer_below(img.width - width + 1)
        return img.crop((left, top, left + width, top + height))


class RandomResizedCrop(Resize):
    def __init__(
        self,
        size: Any,
        scale: Any = (0.08, 1.0),
        ratio: Any = (3 / 4, 4 / 3),
        interpolation: Any = InterpolationMode.BILINEAR,
        antialias: Any = True,
    ) -> None:
        super().__init__(_each_dimension(size, 2), interpolation)
        self.scale, self.ratio = scale, ratio

    def forward(self, img: Any) -> Any:
        narrowest, widest = self.ratio
        for _ in range(10):
            area = img.width * img.height * _between(*self.scale)
            aspect = math.exp(_between(math.log(narrowest), math.log(widest)))
            width, height = round(math.sqrt(area * aspect)), round(math.sqrt(area / aspect))
            if 0 < width <= img.width and 0 < height <= img.height:
                top, left = _integer_below(img.height - height + 1), _integer_below(img.width - width + 1)
                break
        else:  # the largest central crop of an allowed shape
            height = round(img.width / narrowest) if img.width / img.height < narrowest else img.height
            width = round(img.height * widest) if img.width / img.height > widest else img.width
            top, left = (img.height - height) // 2, (img.width - width) // 2
        return super().forward(img.crop((left, top, left + width, top + height)))


class RandomHorizontalFlip(nn.Layer):
    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def forward(self, img: Any) -> Any:
        return self._flipped(img) if paddle.rand([1]).item() < self.p else img

    def _flipped(self, img: Any) -> Any:
        return img.flip(-1) if paddle.is_tensor(img) else ImageOps.mirror(img)


class RandomVerticalFlip(RandomHorizontalFlip):
    def _flipped(self, img: Any) -> Any:
        return img.flip(-2) if paddle.is_tensor(img) else ImageOps.flip(img)


class RandomRotation(nn.Layer):
    def __init__(self, degrees: Any) -> None:
        super().__init__()
        self.degrees = degrees if np.ndim(degrees) else (-degrees, degrees)

    def forward(self, img: Any) -> Any:
        return img.rotate(_between(*self.degrees))


class Grayscale(nn.Layer):
    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def forward(self, img: Any) -> Any:
        return img.convert("L").convert("RGB" if self.num_output_channels == 3 else "L")


class ColorJitter(nn.Layer):
    def __init__(self, brightness: Any = 0, contrast: Any = 0, saturation: Any = 0, hue: Any = 0) -> None:
        super().__init__()
        factors = [
            each if np.ndim(each) else ((1 - each) * (each < 1), 1 + each)
            for each in (brightness, contrast, saturation)
        ]
        self.ranges = [*map(tuple, factors), tuple(hue) if np.ndim(hue) else (-hue, hue)]

    def forward(self, img: Any) -> Any:
        order = paddle.randperm(4).tolist()
        drawn = {at: _between(*span) for at, span in enumerate(self.ranges) if span != (at < 3,) * 2}
        for at in (each for each in order if each in drawn):
            if at < 3:
                img = (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color)[at](img).enhance(drawn[at])
            elif img.mode not in ("L", "1", "I", "F"):
                hue, *others = img.convert("HSV").split()
                turned = hue.point([(each + int(drawn[at] * 255)) % 256 for each in range(256)])
                img = Image.merge("HSV", (turned, *others)).convert(img.mode)
        return img


def make_grid(
    tensor: Any,
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: Any = None,
    *,
    pad_value: float = 0.0,
) -> Any:
    images = (paddle.stack(tensor) if isinstance(tensor, list) else tensor).detach()
    images = images.reshape([-1, *[1, *images.shape][-3:]])
    images = images.tile([1, 3, 1, 1]) if images.shape[1] == 1 else images
    if normalize:
        low, high = value_range or (images.min().item(), images.max().item())
        images = (images.clip(low, high) - low) / float(np.maximum(high - low, 1e-5))
    if len(images) == 1:
        return images[0]
    columns, height, width = int(np.minimum(nrow, len(images))), images.shape[2] + padding, images.shape[3] + padding
    shape = [images.shape[1], math.ceil(len(images) / columns) * height + padding, columns * width + padding]
    grid = paddle.full(shape, pad_value, images.dtype, device=images.place)
    for number, image in enumerate(images):
        top, left = number // columns * height, number % columns * width
        grid[:, top + padding : top + height, left + padding : left + width] = image
    return grid


def save_image(
    tensor: Any,
    fp: Any,
    format: str | None = None,
    *,
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: Any = None,
    pad_value: float = 0.0,
) -> None:
    grid = make_grid(tensor, nrow, padding, normalize, value_range, pad_value=pad_value).float().numpy()
    Image.fromarray((grid * 255 + 0.5).clip(0, 255).astype(np.uint8).transpose(1, 2, 0)).save(fp, format=format)
