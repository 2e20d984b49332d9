"""Transforms that combine others, or change an image's type."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any

from ... import _functions as ops
from ..._core.dtypes import DType, Tensor
from . import functional as F
from ._base import Step, TensorStep, describe
from .functional._images import Picture

Transforms = Sequence[Callable[..., Any]]


def _in_turn(transforms: Any, img: Any) -> Any:
    for transform in transforms:
        img = transform(img)
    return img


def listing(owner: Any) -> str:
    return f"{type(owner).__name__}(" + "".join(f"\n    {each}" for each in owner.transforms) + "\n)"


class Compose:
    def __init__(self, transforms: Transforms) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        return _in_turn(self.transforms, img)

    __repr__ = listing


class RandomApply(Step):
    def __init__(self, transforms: Transforms, p: float = 0.5) -> None:
        self._keep(transforms=transforms, p=p)

    def forward(self, img: Any) -> Any:
        return img if self.p < ops.rand(1).item() else _in_turn(self.transforms, img)

    __repr__ = listing


class RandomOrder:
    def __init__(self, transforms: Transforms) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        shuffled = list(self.transforms)
        random.shuffle(shuffled)
        return _in_turn(shuffled, img)

    __repr__ = listing


class RandomChoice:
    def __init__(self, transforms: Transforms, p: Sequence[float] | None = None) -> None:
        self.transforms, self.p = transforms, p

    def __call__(self, *args: Any) -> Any:
        return random.choices(self.transforms, self.p)[0](*args)

    __repr__ = listing


class Lambda:
    def __init__(self, lambd: Callable[[Any], Any]) -> None:
        if not callable(lambd):
            raise TypeError(f"Argument lambd should be callable, got {type(lambd).__name__!r}")
        self.lambd = lambd

    def __call__(self, img: Any) -> Any:
        return self.lambd(img)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ToTensor:
    def __call__(self, pic: Any) -> Tensor:
        return F.to_tensor(pic)

    __repr__ = describe


class PILToTensor:
    def __call__(self, pic: Any) -> Tensor:
        return F.pil_to_tensor(pic)

    __repr__ = describe


class ToPILImage:
    def __init__(self, mode: str | None = None) -> None:
        self.mode = mode

    def __call__(self, pic: Any) -> Picture:
        return F.to_pil_image(pic, self.mode)

    __repr__ = describe


class ConvertImageDtype(Step):
    def __init__(self, dtype: DType) -> None:
        self._keep(dtype=dtype)

    def forward(self, image: Tensor) -> Tensor:
        return F.convert_image_dtype(image, self.dtype)


class Normalize(TensorStep):
    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        self._keep(mean=mean, std=std, inplace=inplace)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return self._functions.normalize(img, self.mean, self.std, self.inplace)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mean={self.mean}, std={self.std})"


class LinearTransformation(TensorStep):
    def __init__(self, transformation_matrix: Tensor, mean_vector: Tensor) -> None:
        if list(transformation_matrix.shape) != [len(mean_vector)] * 2:
            raise ValueError("transformation_matrix should be square, with as many rows as mean_vector")
        self._keep(transformation_matrix=transformation_matrix, mean_vector=mean_vector)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        rows = ops.reshape(img, (-1, img.shape[-3] * img.shape[-2] * img.shape[-1]))
        if rows.shape[1] != len(self.mean_vector):
            raise ValueError(
                f"an image of shape {tuple(img.shape)} does not fit a matrix of {len(self.mean_vector)} rows"
            )
        centred = ops.sub(rows, self.mean_vector)
        return ops.reshape(ops.mm(centred, self.transformation_matrix.astype(centred.dtype)), img.shape)
