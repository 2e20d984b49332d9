"""Transforms that move pixels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ... import _functions as ops
from ..._core.dtypes import Tensor
from . import functional as F
from ._base import Sometimes, Step, TensorStep, chance, integer, span, uniform
from .functional._framing import PADDING_MODES
from .functional._images import BILINEAR, NEAREST, Fill, Picture, as_mode, pair

Range = Sequence[float]


def _size(size: Any) -> tuple[int, int]:
    height, width = pair(size)
    return int(height), int(width)


class Resize(Step):
    def __init__(
        self, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
    ) -> None:
        self._keep(size=size, interpolation=as_mode(interpolation), max_size=max_size, antialias=antialias)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.resize(img, self.size, self.interpolation, self.max_size, self.antialias)


class CenterCrop(Step):
    def __init__(self, size: Any) -> None:
        self._keep(size=_size(size))

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.center_crop(img, self.size)


class FiveCrop(Step):
    def __init__(self, size: Any) -> None:
        self._keep(size=_size(size))

    def _change(self, img: Picture, *drawn: Any) -> tuple[Picture, ...]:
        return self._functions.five_crop(img, self.size)


class TenCrop(Step):
    def __init__(self, size: Any, vertical_flip: bool = False) -> None:
        self._keep(size=_size(size), vertical_flip=vertical_flip)

    def _change(self, img: Picture, *drawn: Any) -> tuple[Picture, ...]:
        return self._functions.ten_crop(img, self.size, self.vertical_flip)


class Pad(Step):
    def __init__(self, padding: Any, fill: Fill = 0, padding_mode: str = "constant") -> None:
        if padding_mode not in PADDING_MODES:
            raise ValueError("unknown padding_mode; choose edge, constant, symmetric or reflect")
        self._keep(padding=padding, fill=fill, padding_mode=padding_mode)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.pad(img, self.padding, self.fill, self.padding_mode)


class RandomHorizontalFlip(Sometimes):
    _function = "hflip"


class RandomVerticalFlip(Sometimes):
    _function = "vflip"


class RandomCrop(Step):
    def __init__(
        self,
        size: Any,
        padding: Any = None,
        pad_if_needed: bool = False,
        fill: Fill = 0,
        padding_mode: str = "constant",
    ) -> None:
        self._keep(size=_size(size), padding=padding, pad_if_needed=pad_if_needed, fill=fill, padding_mode=padding_mode)

    @staticmethod
    def get_params(img: Picture, output_size: Sequence[int]) -> tuple[int, int, int, int]:
        (_, rows, columns), (height, width) = F.get_dimensions(img), output_size
        if rows < height or columns < width:
            raise ValueError(f"cannot crop {(height, width)} from an image of {(rows, columns)}")
        if (rows, columns) == (height, width):
            return 0, 0, height, width
        return integer(0, rows - height + 1), integer(0, columns - width + 1), height, width

    def forward(self, img: Picture) -> Picture:
        if self.padding is not None:
            img = F.pad(img, self.padding, self.fill, self.padding_mode)
        lacking = [max(wanted - has, 0) for wanted, has in zip(self.size[::-1], F.get_image_size(img))]
        if self.pad_if_needed and any(lacking):
            img = F.pad(img, lacking, self.fill, self.padding_mode)
        return F.crop(img, *self.get_params(img, self.size))


class RandomResizedCrop(Step):
    def __init__(
        self,
        size: Any,
        scale: Range = (0.08, 1.0),
        ratio: Range = (3 / 4, 4 / 3),
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        mode = as_mode(interpolation)
        self._keep(size=_size(size), scale=scale, ratio=ratio, interpolation=mode, antialias=antialias)

    @staticmethod
    def get_params(img: Picture, scale: Range, ratio: Range) -> tuple[int, int, int, int]:
        _, rows, columns = F.get_dimensions(img)
        for _ in range(10):
            width, height = _random_sides(rows * columns, scale, ratio)
            if 0 < width <= columns and 0 < height <= rows:
                return integer(0, rows - height + 1), integer(0, columns - width + 1), height, width
        height = round(columns / min(ratio)) if columns / rows < min(ratio) else rows
        width = round(rows * max(ratio)) if columns / rows > max(ratio) else columns
        return (rows - height) // 2, (columns - width) // 2, height, width

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return self.get_params(img, self.scale, self.ratio)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.resized_crop(img, *drawn, self.size, self.interpolation, self.antialias)


def _random_sides(area: int, scale: Range, ratio: Range) -> tuple[int, int]:
    """The sides of a rectangle with a share of the area in `scale`, and the first to the second in `ratio`."""
    share = area * uniform(*scale)
    aspect = math.exp(uniform(math.log(ratio[0]), math.log(ratio[1])))
    return round(math.sqrt(share * aspect)), round(math.sqrt(share / aspect))


class RandomErasing(Step):
    def __init__(
        self,
        p: float = 0.5,
        scale: Range = (0.02, 0.33),
        ratio: Range = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
    ) -> None:
        if not 0 <= p <= 1 or scale[0] < 0 or scale[1] > 1 or (isinstance(value, str) and value != "random"):
            raise ValueError("p and scale should be between 0 and 1, and value should be numbers or 'random'")
        self._keep(p=p, scale=scale, ratio=ratio, value=value, inplace=inplace)

    @staticmethod
    def get_params(img: Tensor, scale: Range, ratio: Range, value: Range | None = None) -> tuple[Any, ...]:
        channels, rows, columns = F.get_dimensions(img)
        if value is not None and len(value) not in (1, channels):
            raise ValueError(f"value has {len(value)} numbers, and the image has {channels} channels")
        for _ in range(10):
            height, width = _random_sides(rows * columns, scale, ratio)
            if height < rows and width < columns:
                patch = ops.randn(channels, height, width) if value is None else ops.tensor(value)[:, None, None]
                return integer(0, rows - height + 1), integer(0, columns - width + 1), height, width, patch
        return 0, 0, rows, columns, img

    def _draw(self, img: Tensor) -> tuple[Any, ...] | None:
        if not chance(self.p):
            return None
        value = self.value if isinstance(self.value, Sequence) else [self.value]
        drawn = self.get_params(img, self.scale, self.ratio, None if value == "random" else list(map(float, value)))
        return None if drawn[-1] is img else drawn

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return self._functions.erase(img, *drawn, self.inplace)


class RandomRotation(Step):
    def __init__(
        self, degrees: Any, interpolation: Any = NEAREST, expand: bool = False, center: Any = None, fill: Fill = 0
    ) -> None:
        degrees, mode = span(degrees, "degrees"), as_mode(interpolation)
        self._keep(degrees=degrees, interpolation=mode, expand=expand, center=center, fill=fill)

    @staticmethod
    def get_params(degrees: Range) -> float:
        return uniform(*degrees)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return (self.get_params(self.degrees),)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.rotate(img, *drawn, self.interpolation, self.expand, self.center, self.fill)


class RandomAffine(Step):
    def __init__(
        self,
        degrees: Any,
        translate: Range | None = None,
        scale: Range | None = None,
        shear: Any = None,
        interpolation: Any = NEAREST,
        fill: Fill = 0,
        center: Any = None,
    ) -> None:
        if not all(0 <= each <= 1 for each in translate or ()) or min(scale or [1]) <= 0:
            raise ValueError("translation values should be between 0 and 1, and scale values positive")
        shear = None if shear is None else span(shear, "shear", (2, 4))
        self._keep(degrees=span(degrees, "degrees"), translate=translate, scale=scale, shear=shear)
        self.interpolation, self.fill, self.center = as_mode(interpolation), fill, center

    @staticmethod
    def get_params(
        degrees: Range, translate: Range | None, scale_ranges: Range | None, shears: Range | None, img_size: Range
    ) -> tuple[Any, ...]:
        angle = uniform(*degrees)
        shift = tuple(round(uniform(-share * side, share * side)) for share, side in zip(translate or (), img_size))
        scale = 1.0 if scale_ranges is None else uniform(*scale_ranges)
        shear = tuple(uniform(*shears[at : at + 2]) if shears and shears[at:] else 0.0 for at in (0, 2))
        return angle, shift or (0, 0), scale, shear

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return self.get_params(self.degrees, self.translate, self.scale, self.shear, F.get_image_size(img))

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.affine(img, *drawn, self.interpolation, self.fill, self.center)


class RandomPerspective(Step):
    def __init__(
        self, distortion_scale: float = 0.5, p: float = 0.5, interpolation: Any = BILINEAR, fill: Fill = 0
    ) -> None:
        self._keep(distortion_scale=distortion_scale, p=p, interpolation=as_mode(interpolation), fill=fill)

    @staticmethod
    def get_params(width: int, height: int, distortion_scale: float) -> tuple[Any, ...]:
        def near(edge: int, side: int) -> int:
            reach = int(distortion_scale * (side // 2))
            return integer(edge - reach, edge + 1) if edge else integer(0, reach + 1)

        corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
        return corners, [[near(x, width), near(y, height)] for x, y in corners]

    def _draw(self, img: Picture) -> tuple[Any, ...] | None:
        width, height = F.get_image_size(img)
        return self.get_params(width, height, self.distortion_scale) if chance(self.p) else None

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.perspective(img, *drawn, self.interpolation, self.fill)


class ElasticTransform(TensorStep):
    def __init__(self, alpha: Any = 50.0, sigma: Any = 5.0, interpolation: Any = BILINEAR, fill: Fill = 0) -> None:
        alpha, sigma = list(pair(alpha, "alpha")), list(pair(sigma, "sigma"))
        self._keep(alpha=alpha, sigma=sigma, interpolation=as_mode(interpolation), fill=fill)

    @staticmethod
    def get_params(alpha: Range, sigma: Range, size: Sequence[int]) -> Tensor:
        shifts = []
        for strength, width, side in zip(alpha, sigma, size[::-1]):
            noise = ops.rand(1, 1, *size) * 2 - 1
            noise = F.gaussian_blur(noise, int(8 * width + 1) | 1, sigma) if width > 0 else noise
            shifts.append(noise[0] * strength / side)
        return ops.stack(shifts, -1)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return (self.get_params(self.alpha, self.sigma, F.get_dimensions(img)[1:]),)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.elastic_transform(img, *drawn, self.interpolation, self.fill)
