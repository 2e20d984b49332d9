"""Transforms that change the values of pixels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ... import _functions as ops
from . import functional as F
from ._base import Sometimes, Step, chance, uniform
from .functional._images import Picture, pair

Range = Sequence[float] | None
JITTERED = ("brightness", "contrast", "saturation", "hue")


def _jitter_range(value: Any, name: str) -> Range:
    """None where it would change nothing."""
    neutral, least, most = (0, -0.5, 0.5) if name == "hue" else (1, 0, math.inf)
    if value is None:
        return None
    low, high = value if isinstance(value, Sequence) else (neutral - value, neutral + value)
    low = low if name == "hue" or isinstance(value, Sequence) else max(low, 0)
    if not least <= low <= high <= most:
        raise ValueError(f"{name} values should be between {(least, most)}, but got {value}.")
    return None if low == high == neutral else (float(low), float(high))


class ColorJitter(Step):
    def __init__(self, brightness: Any = 0, contrast: Any = 0, saturation: Any = 0, hue: Any = 0) -> None:
        self._keep(**dict(zip(JITTERED, map(_jitter_range, (brightness, contrast, saturation, hue), JITTERED))))

    @staticmethod
    def get_params(brightness: Range, contrast: Range, saturation: Range, hue: Range) -> tuple[Any, ...]:
        order = ops.randperm(4)
        return order, *(None if each is None else uniform(*each) for each in (brightness, contrast, saturation, hue))

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return self.get_params(self.brightness, self.contrast, self.saturation, self.hue)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        order, *factors = drawn
        for n in order.tolist():
            if factors[n] is not None:
                img = getattr(self._functions, f"adjust_{JITTERED[n]}")(img, factors[n])
        return img


class Grayscale(Step):
    def __init__(self, num_output_channels: int = 1) -> None:
        self._keep(num_output_channels=num_output_channels)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.rgb_to_grayscale(img, self.num_output_channels)


class RandomGrayscale(Sometimes):
    _function = "rgb_to_grayscale"

    def __init__(self, p: float = 0.1) -> None:
        self._keep(p=p)

    def _draw(self, img: Picture) -> tuple[Any, ...] | None:
        return (F.get_image_num_channels(img),) if chance(self.p) else None


class GaussianBlur(Step):
    def __init__(self, kernel_size: Any, sigma: Any = (0.1, 2.0)) -> None:
        sizes, (low, high) = pair(kernel_size, "kernel_size"), pair(sigma, "sigma")
        if any(size <= 0 or size % 2 == 0 for size in sizes) or not 0 < low <= high:
            raise ValueError("kernel_size should be odd and positive, and sigma a positive number or (min, max)")
        self._keep(kernel_size=tuple(map(int, sizes)), sigma=(low, high))

    @staticmethod
    def get_params(sigma_min: float, sigma_max: float) -> float:
        return uniform(sigma_min, sigma_max)

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return (self.get_params(*self.sigma),)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.gaussian_blur(img, self.kernel_size, drawn)


class RandomInvert(Sometimes):
    _function = "invert"


class RandomAutocontrast(Sometimes):
    _function = "autocontrast"


class RandomEqualize(Sometimes):
    _function = "equalize"


class RandomPosterize(Sometimes):
    _function, _passes = "posterize", ("bits",)

    def __init__(self, bits: int, p: float = 0.5) -> None:
        self._keep(bits=bits, p=p)


class RandomSolarize(Sometimes):
    _function, _passes = "solarize", ("threshold",)

    def __init__(self, threshold: float, p: float = 0.5) -> None:
        self._keep(threshold=threshold, p=p)


class RandomAdjustSharpness(Sometimes):
    _function, _passes = "adjust_sharpness", ("sharpness_factor",)

    def __init__(self, sharpness_factor: float, p: float = 0.5) -> None:
        self._keep(sharpness_factor=sharpness_factor, p=p)
