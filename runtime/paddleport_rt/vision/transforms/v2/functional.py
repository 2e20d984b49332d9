"""`torchvision.transforms.v2.functional`, for images: the first version's functions, and what v2 adds or changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...._core.dtypes import DType, Tensor, is_tensor
from ...._core.errors import refuse
from ...._root import rt
from .. import functional as v1
from ..functional import *  # noqa: F403
from ..functional._colors import stretch_levels
from ..functional._framing import resized_size
from ..functional._images import BILINEAR, NEAREST, Fill, Picture, as_mode, is_pil

__all__ = [name for name in v1.__all__ if not name.startswith("_")]
__all__ += ["elastic", "gaussian_noise", "get_num_channels", "get_size", "grayscale_to_rgb", "horizontal_flip"]
__all__ += ["permute_channels", "to_dtype", "to_image", "vertical_flip"]

horizontal_flip, vertical_flip, elastic = v1.hflip, v1.vflip, v1.elastic_transform
get_num_channels, to_grayscale = v1.get_image_num_channels, v1.rgb_to_grayscale


def as_image(tensor: Tensor) -> Tensor:
    """The note stands for `tv_tensors.Image`, and like it is lost by any operation."""
    tensor.is_tv_image = True
    return tensor


def is_pure_tensor(inpt: Any) -> bool:
    return is_tensor(inpt) and not hasattr(inpt, "is_tv_image")


def to_image(inpt: Any) -> Tensor:
    if isinstance(inpt, np.ndarray):
        return as_image(rt.tensor(np.atleast_3d(inpt).transpose(2, 0, 1)))
    return as_image(v1.pil_to_tensor(inpt) if is_pil(inpt) else inpt[None] if inpt.ndim == 2 else inpt[...])


def to_dtype(inpt: Tensor, dtype: DType = rt.float32, scale: bool = False) -> Tensor:
    return v1.convert_image_dtype(inpt, dtype) if scale else rt.method.to(inpt, dtype)


def get_size(inpt: Picture) -> list[int]:
    return v1.get_dimensions(inpt)[1:]


def resize(  # type: ignore[no-redef]
    inpt: Picture, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
) -> Picture:
    mode, size = as_mode(interpolation).value, resized_size(inpt, size, max_size)
    if is_pil(inpt) or inpt.dtype != rt.uint8 or "nearest" in mode or size == get_size(inpt):
        return v1.resize(inpt, size, interpolation, antialias=antialias)
    # Bytes are resized in fixed point, which rounds in its own way.
    batch = rt.reshape(inpt, (-1, *v1.get_dimensions(inpt)))
    batch = rt.nn.functional.interpolate(batch, size, mode=mode, align_corners=False, antialias=bool(antialias))
    return rt.reshape(batch, (*inpt.shape[:-2], *size))


def resized_crop(  # type: ignore[no-redef]
    inpt: Picture,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Any,
    interpolation: Any = BILINEAR,
    antialias: bool | None = True,
) -> Picture:
    return resize(v1.crop(inpt, top, left, height, width), size, interpolation, antialias=antialias)


def autocontrast(inpt: Picture) -> Picture:  # type: ignore[no-redef]
    return stretch_levels(inpt, lambda values, span, bound: values / (span * (1 / bound)))


def rotate(  # type: ignore[no-redef]
    inpt: Picture,
    angle: float,
    interpolation: Any = NEAREST,
    expand: bool = False,
    center: Any = None,
    fill: Fill = None,
) -> Picture:
    height, width = get_size(inpt)
    if not is_pil(inpt) and center is None and angle % (90 if expand or height == width else 180) == 0:
        return rt.rot90(inpt, int(angle // 90), (-2, -1))
    return v1.rotate(inpt, angle, interpolation, expand, center, fill)


def _is_float(inpt: Picture) -> bool:
    return not is_pil(inpt) and inpt.dtype.is_floating_point


def posterize(inpt: Picture, bits: int) -> Picture:  # type: ignore[no-redef]
    return rt.clamp(rt.floor(inpt * 2**bits), 0, 2**bits - 1) / 2**bits if _is_float(inpt) else v1.posterize(inpt, bits)


def equalize(inpt: Picture) -> Picture:  # type: ignore[no-redef]
    return (
        to_dtype(v1.equalize(to_dtype(inpt, rt.uint8, True)), inpt.dtype, True)
        if _is_float(inpt)
        else v1.equalize(inpt)
    )


def grayscale_to_rgb(inpt: Picture) -> Picture:
    if is_pil(inpt):
        return inpt.convert("RGB")
    return inpt if get_num_channels(inpt) >= 3 else rt.cat([inpt[None] if inpt.ndim == 2 else inpt] * 3, -3)


def permute_channels(inpt: Picture, permutation: Sequence[int]) -> Picture:
    if is_pil(inpt):
        return v1.to_pil_image(permute_channels(v1.pil_to_tensor(inpt), permutation), inpt.mode)
    return rt.index_select(inpt, -3, rt.as_tensor(permutation))


def gaussian_noise(inpt: Tensor, mean: float = 0.0, sigma: float = 0.1, clip: bool = True) -> Tensor:
    if not _is_float(inpt):
        refuse("torchvision.transforms.v2.GaussianNoise", "only float images are covered; put ToDtype before it")
    noisy = inpt + (mean + rt.randn_like(inpt) * sigma)
    return rt.clamp(noisy, 0, 1) if clip else noisy
