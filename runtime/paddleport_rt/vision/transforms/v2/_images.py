"""The v2 transforms of images that are new, or that draw in another way than the first version's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import paddle
from PIL import Image

from .... import _functions as ops
from ...._core.dtypes import TENSOR_TYPES, DType, Tensor
from ... import tv_tensors
from ...tv_tensors._tv_tensor import plain
from .. import _combining, _geometry, autoaugment
from .._base import Step, index
from ..functional._framing import padding_sides
from ..functional._images import Picture, is_pil, white
from . import functional as F
from ._kernels import ANNOTATIONS, by_kind, is_image, is_pure_tensor, rewrapped
from ._transform import Ported, Sized


class _Calling(Ported, Step):
    _function: Callable[..., Any]

    def _change(self, img: Any, *drawn: Any) -> Any:
        return type(self)._function(img)


class Identity(_Calling):
    _function = staticmethod(lambda img: img)


class RGB(Ported, Step):
    def _change(self, img: Any, *drawn: Any) -> Any:
        return self._functions.grayscale_to_rgb(img)


class ToImage(_Calling):
    _transformed_types, _function = (is_pure_tensor, Image.Image, np.ndarray), F.to_image


class ToTensor(_Calling):
    _transformed_types, _function = (Image.Image, np.ndarray), F.to_tensor


class PILToTensor(_Calling):
    _transformed_types, _function = (Image.Image,), F.pil_to_tensor


class ToPureTensor(_Calling):
    _transformed_types, _function = (tv_tensors.TVTensor,), staticmethod(plain)


class ToPILImage(Ported, Step):
    _transformed_types = (is_pure_tensor, tv_tensors.Image, np.ndarray)

    def __init__(self, mode: str | None = None) -> None:
        self._keep(mode=mode)

    def _change(self, img: Any, *drawn: Any) -> Picture:
        return F.to_pil_image(img, self.mode)


class ToDtype(Ported, Step):
    _transformed_types = TENSOR_TYPES

    def __init__(self, dtype: Any, scale: bool = False) -> None:
        self._keep(dtype=dtype, scale=scale)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        """A single dtype is only for images."""
        dtype = by_kind(self.dtype, img, ...) if is_image(img) or isinstance(self.dtype, Mapping) else None
        if dtype is ...:
            raise ValueError(f"ToDtype has no dtype for {type(img).__name__}; add 'others': None to leave it as it is")
        return img if dtype is None else self._functions.to_dtype(img, dtype, self.scale)


class ConvertImageDtype(ToDtype):
    def __init__(self, dtype: DType = paddle.float32) -> None:
        super().__init__(dtype, scale=True)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return self._functions.to_dtype(img, self.dtype, scale=True)


class Lambda(Ported, Step):
    _transformed_types = (object,)

    def __init__(self, lambd: Callable[[Any], Any], *types: type) -> None:
        self._keep(lambd=lambd, types=types or (object,))

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return self.lambd(inpt) if isinstance(inpt, self.types) else inpt


class LinearTransformation(Ported, _combining.LinearTransformation):
    _transformed_types, _refused_types = (is_image,), (Image.Image,)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return rewrapped(img, super()._change(plain(img)))


class GaussianNoise(Ported, Step):
    def __init__(self, mean: float = 0.0, sigma: float = 0.1, clip: bool = True) -> None:
        self._keep(mean=mean, sigma=sigma, clip=clip)

    def _change(self, img: Tensor, *drawn: Any) -> Tensor:
        return self._functions.gaussian_noise(img, self.mean, self.sigma, self.clip)


class RandomChannelPermutation(Ported, Step):
    def _draw(self, img: Picture) -> tuple[Any, ...]:
        return (ops.randperm(F.get_num_channels(img)),)

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        return self._functions.permute_channels(img, *drawn)


class FiveCrop(Ported, _geometry.FiveCrop):
    _refused_types = ANNOTATIONS


class TenCrop(Ported, _geometry.TenCrop):
    _refused_types = ANNOTATIONS


class RandomCrop(Sized, _geometry.RandomCrop):
    def _draw(self, img: Picture) -> tuple[Any, ...]:
        padding = np.reshape(padding_sides(self.padding or 0), (2, 2))[:, ::-1]  # before and after; rows, then columns
        if self.pad_if_needed:
            padding = padding + np.maximum(self.size - padding.sum(0) - F.get_size(img), 0)
        spare = padding.sum(0) + F.get_size(img) - self.size
        if spare.min() < 0:
            raise ValueError(f"Required crop size {self.size} is larger than the padded input image")
        corner = [index(each + 1) if each else 0 for each in spare.tolist()]
        return padding[:, ::-1].ravel().tolist(), spare.any(), *corner

    def _change(self, img: Picture, *drawn: Any) -> Picture:
        padding, is_larger, top, left = drawn
        img = self._functions.pad(img, padding, self.fill, self.padding_mode) if any(padding) else img
        return self._functions.crop(img, top, left, *self.size) if is_larger else img


class RandomErasing(Ported, _geometry.RandomErasing):
    pass


class _Augmentation(Ported):
    _refused_types = ANNOTATIONS

    def _index(self, count: int) -> int:
        return index(count)

    def _is_negative(self) -> bool:
        return ops.rand(()).item() <= 0.5

    def _threshold(self, level: int, img: Picture) -> float:
        return ops.linspace(1, 0, self.num_magnitude_bins)[level].item() * (255 if is_pil(img) else white(img.dtype))


class AutoAugment(_Augmentation, autoaugment.AutoAugment):
    def _draw(self, img: Picture) -> tuple[Any, ...]:
        chain = self.policies[index(len(self.policies))]
        return tuple(self._signed(name, level) for name, p, level in chain if ops.rand(()).item() <= p)


class RandAugment(_Augmentation, autoaugment.RandAugment):
    pass


class TrivialAugmentWide(_Augmentation, autoaugment.TrivialAugmentWide):
    pass
