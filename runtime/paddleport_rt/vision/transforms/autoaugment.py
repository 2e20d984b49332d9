"""AutoAugment, RandAugment and TrivialAugment: chains of operations picked from one list."""

from __future__ import annotations

import enum
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import _functions as ops
from ..._core.dtypes import Tensor
from ..published import table
from . import functional as F
from ._base import Step, integer
from .functional import InterpolationMode
from .functional._images import NEAREST, Fill, Picture, as_mode

__all__ = ["AutoAugment", "AutoAugmentPolicy", "InterpolationMode", "RandAugment", "TrivialAugmentWide"]

_ADJUSTMENTS = {"Brightness": "brightness", "Color": "saturation", "Contrast": "contrast", "Sharpness": "sharpness"}
SIGNED = ("ShearX", "ShearY", "TranslateX", "TranslateY", "Rotate", *_ADJUSTMENTS)
OPERATIONS = ("Identity", *SIGNED, "Posterize", "Solarize", "AutoContrast", "Equalize")


class AutoAugmentPolicy(enum.Enum):
    IMAGENET = "imagenet"
    CIFAR10 = "cifar10"
    SVHN = "svhn"


class _Augmentation(Step):
    num_magnitude_bins = 10
    _fewest_bits = 4

    def _strongest(self, name: str, img: Picture) -> float:
        if name.startswith("Translate"):
            return 150 / 331 * F.get_image_size(img)[name.endswith("Y")]
        return 30 if name == "Rotate" else 0.9 if name in _ADJUSTMENTS else 0.3

    def _index(self, count: int) -> int:
        return integer(0, count)

    def _is_negative(self) -> bool:
        return bool(self._index(2))

    def _threshold(self, level: int, img: Picture) -> float:
        return float(np.float32(255 - 255 * level / (self.num_magnitude_bins - 1)))

    def _signed(self, name: str, level: int) -> tuple[str, int, bool]:
        return name, level, name in SIGNED and self._is_negative()

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        for name, level, negative in drawn:
            img = self._operate(img, name, level, negative)
        return img

    def _operate(self, img: Picture, name: str, level: int, negative: bool) -> Picture:
        functions, steps = self._functions, self.num_magnitude_bins - 1
        if name == "Posterize":
            return functions.posterize(img, 8 - round(level / (steps / (8 - self._fewest_bits))))
        if name == "Solarize":
            return functions.solarize(img, self._threshold(level, img))
        if name not in SIGNED:
            return img if name == "Identity" else getattr(functions, name.lower())(img)
        amount = ops.linspace(0, self._strongest(name, img), steps + 1)[level].item() * (-1 if negative else 1)
        if name in _ADJUSTMENTS:
            return getattr(functions, f"adjust_{_ADJUSTMENTS[name]}")(img, 1 + amount)
        options = {"interpolation": self.interpolation, "fill": self.fill}
        if name == "Rotate":
            return functions.rotate(img, amount, **options)
        along: Sequence[float] = (amount, 0) if name.endswith("X") else (0, amount)
        if name.startswith("Translate"):
            return functions.affine(img, 0, [int(each) for each in along], 1, 0, **options)
        return functions.affine(
            img, 0, (0, 0), 1, [math.degrees(math.atan(each)) for each in along], center=(0, 0), **options
        )


class AutoAugment(_Augmentation):
    def __init__(
        self, policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET, interpolation: Any = NEAREST, fill: Fill = None
    ) -> None:
        self._keep(
            policy=policy, interpolation=as_mode(interpolation), fill=fill, policies=table("policies")[policy.value]
        )

    @staticmethod
    def get_params(transform_num: int) -> tuple[int, Tensor, Tensor]:
        return integer(0, transform_num), ops.rand(2), ops.randint(2, (2,))

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        chosen, lucks, signs = self.get_params(len(self.policies))
        draws = zip(self.policies[chosen], lucks.tolist(), signs.tolist())
        return tuple((name, level, not sign) for (name, p, level), luck, sign in draws if luck <= p)


class RandAugment(_Augmentation):
    def __init__(
        self,
        num_ops: int = 2,
        magnitude: int = 9,
        num_magnitude_bins: int = 31,
        interpolation: Any = NEAREST,
        fill: Fill = None,
    ) -> None:
        self._keep(num_ops=num_ops, magnitude=magnitude, num_magnitude_bins=num_magnitude_bins)
        self.interpolation, self.fill = as_mode(interpolation), fill

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return tuple(
            self._signed(OPERATIONS[self._index(len(OPERATIONS))], self.magnitude) for _ in range(self.num_ops)
        )


class TrivialAugmentWide(_Augmentation):
    _fewest_bits = 2

    def __init__(self, num_magnitude_bins: int = 31, interpolation: Any = NEAREST, fill: Fill = None) -> None:
        self._keep(num_magnitude_bins=num_magnitude_bins, interpolation=as_mode(interpolation), fill=fill)

    def _strongest(self, name: str, img: Picture) -> float:
        return 32 if name.startswith("Translate") else 135 if name == "Rotate" else 0.99

    def _draw(self, img: Picture) -> tuple[Any, ...]:
        name = OPERATIONS[self._index(len(OPERATIONS))]
        is_graded = name in (*SIGNED, "Posterize", "Solarize")
        return (self._signed(name, self._index(self.num_magnitude_bins) if is_graded else 0),)
