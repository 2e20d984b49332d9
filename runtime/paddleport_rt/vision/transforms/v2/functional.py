"""`torchvision.transforms.v2.functional`: the first version's functions, and what v2 adds or changes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle

from .... import _functions as ops
from .... import method
from ...._core.dtypes import DType, Tensor
from ....nn import functional as F
from ...tv_tensors import Image, TVTensor, Video
from .. import functional as v1
from ..functional import *  # noqa: F403
from ..functional._colors import stretch_levels
from ..functional._framing import resized_size
from ..functional._images import BILINEAR, NEAREST, Fill, Picture, as_mode, is_pil, standardized, white
from ..functional._warps import perspective_by
from ._coordinates import clamp_bounding_boxes, clamp_keypoints, convert_bounding_box_format, sanitize_bounding_boxes
from ._kernels import ANNOTATIONS, LOCATED, Kernel, add_kernel, dispatching, is_pure_tensor

__all__ = [name for name in v1.__all__ if not name.startswith("_")]
__all__ += ["elastic", "gaussian_noise", "get_num_channels", "get_size", "grayscale_to_rgb", "horizontal_flip"]
__all__ += ["permute_channels", "to_dtype", "to_image", "vertical_flip"]
__all__ += ["clamp_bounding_boxes", "clamp_keypoints", "convert_bounding_box_format", "sanitize_bounding_boxes"]
__all__ += ["is_pure_tensor", "register_kernel"]

horizontal_flip, vertical_flip, elastic = v1.hflip, v1.vflip, v1.elastic_transform
get_num_channels = v1.get_image_num_channels


def to_image(inpt: Any) -> Tensor:
    if isinstance(inpt, np.ndarray):
        return Image(ops.tensor(np.atleast_3d(inpt).transpose(2, 0, 1)))
    return Image(v1.pil_to_tensor(inpt) if is_pil(inpt) else inpt)


def to_dtype(inpt: Tensor, dtype: DType = paddle.float32, scale: bool = False) -> Tensor:
    return v1.convert_image_dtype(inpt, dtype) if scale else method.to(inpt, dtype)


def convert_image_dtype(image: Tensor, dtype: DType = paddle.float32) -> Tensor:  # type: ignore[no-redef]
    return v1.convert_image_dtype(image, dtype)


def get_size(inpt: Picture) -> list[int]:
    return v1.get_dimensions(inpt)[1:]


def resize(  # type: ignore[no-redef]
    inpt: Picture, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
) -> Picture:
    mode, size = as_mode(interpolation).value, resized_size(get_size(inpt), size, max_size)
    if is_pil(inpt) or inpt.dtype != paddle.uint8 or "nearest" in mode or size == get_size(inpt):
        return v1.resize(inpt, size, interpolation, antialias=antialias)
    # Bytes are resized in fixed point, which rounds in its own way.
    batch = ops.reshape(inpt, (-1, *v1.get_dimensions(inpt)))
    batch = F.interpolate(batch, size, mode=mode, align_corners=False, antialias=bool(antialias))
    return ops.reshape(batch, (*inpt.shape[:-2], *size))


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
        return ops.rot90(inpt, int(angle // 90), (-2, -1))
    return v1.rotate(inpt, angle, interpolation, expand, center, fill)


def perspective(  # type: ignore[no-redef]
    inpt: Picture,
    startpoints: Any,
    endpoints: Any,
    interpolation: Any = BILINEAR,
    fill: Fill = None,
    coefficients: Sequence[float] | None = None,
) -> Picture:
    if coefficients is None:
        return v1.perspective(inpt, startpoints, endpoints, interpolation, fill)
    if len(coefficients) != 8 or (startpoints is not None and endpoints is not None):
        raise ValueError("Give either startpoints and endpoints, or 8 coefficients")
    return perspective_by(inpt, coefficients, interpolation, fill)


def _as_tensor(function: Callable[..., Tensor], image: Picture, *args: Any) -> Picture:
    """Apply a function of tensors to either kind of image."""
    if is_pil(image):
        return v1.to_pil_image(function(v1.pil_to_tensor(image), *args), image.mode)
    return function(image, *args)


def erase(  # type: ignore[no-redef]
    inpt: Picture, i: int, j: int, h: int, w: int, v: Tensor, inplace: bool = False
) -> Picture:
    return _as_tensor(v1.erase, inpt, i, j, h, w, v, inplace)


def normalize(inpt: Tensor, mean: Any, std: Any, inplace: bool = False) -> Tensor:  # type: ignore[no-redef]
    return v1.normalize(inpt, mean, std, inplace) if inplace else standardized(inpt, mean, std)


def posterize(inpt: Picture, bits: int) -> Picture:  # type: ignore[no-redef]
    if is_pil(inpt) or not 0 <= bits <= 8:
        return v1.posterize(inpt, bits)
    if inpt.dtype.is_floating_point:
        return ops.clamp(ops.floor(inpt * 2**bits), 0, 2**bits - 1) / 2**bits
    brightest = white(inpt.dtype)
    return ops.bitwise_and(inpt, brightest - (brightest >> bits))


def equalize(inpt: Picture) -> Picture:  # type: ignore[no-redef]
    if is_pil(inpt):
        return v1.equalize(inpt)
    if 0 in inpt.shape:
        return inpt
    planes = ops.reshape(v1.convert_image_dtype(inpt, paddle.uint8), (-1, 1, *inpt.shape[-2:]))
    return v1.convert_image_dtype(ops.reshape(v1.equalize(planes), inpt.shape), inpt.dtype)


def rgb_to_grayscale(inpt: Picture, num_output_channels: int = 1) -> Picture:  # type: ignore[no-redef]
    gray = v1.rgb_to_grayscale(inpt, num_output_channels)
    return gray if get_num_channels(gray) == num_output_channels else grayscale_to_rgb(gray)


to_grayscale = rgb_to_grayscale


def grayscale_to_rgb(inpt: Picture) -> Picture:
    if is_pil(inpt):
        return inpt.convert("RGB")
    return inpt if get_num_channels(inpt) >= 3 else ops.cat([inpt[None] if inpt.ndim == 2 else inpt] * 3, -3)


def permute_channels(inpt: Picture, permutation: Sequence[int]) -> Picture:
    return _as_tensor(ops.index_select, inpt, -3, ops.as_tensor(permutation))


def gaussian_noise(inpt: Tensor, mean: float = 0.0, sigma: float = 0.1, clip: bool = True) -> Tensor:
    if is_pil(inpt) or not (inpt.dtype.is_floating_point or inpt.dtype == paddle.uint8) or sigma < 0:
        raise ValueError("Gaussian noise needs a float or uint8 tensor, and a sigma that is not negative")
    if inpt.dtype == paddle.uint8:
        noise = (mean * 255 + ops.randn_like(inpt, dtype=paddle.float32) * (sigma * 255)).astype(paddle.int16)
    else:
        noise = mean + ops.randn_like(inpt) * sigma
    noisy = ops.add(inpt, noise)
    return (ops.clamp(noisy, 0, white(inpt.dtype)) if clip else noisy).astype(inpt.dtype)


def register_kernel(functional: Kernel | str, tv_tensor_cls: type) -> Callable[[Kernel], Kernel]:
    function = globals().get(functional) if isinstance(functional, str) else functional
    if function not in _DISPATCHING.values():
        raise ValueError(f"{functional!r} is not a function of transforms.v2 that takes kernels")
    if not issubclass(tv_tensor_cls, TVTensor) or tv_tensor_cls in (TVTensor, Image, Video, *ANNOTATIONS):
        raise ValueError(f"a kernel is for a subclass of TVTensor that the program defines, not for {tv_tensor_cls}")
    return functools.partial(add_kernel, function, tv_tensor_cls)  # type: ignore[arg-type]


_AS_THEY_ARE = """
    InterpolationMode clamp_bounding_boxes clamp_keypoints convert_bounding_box_format convert_image_dtype
    is_pure_tensor pil_modes_mapping pil_to_tensor register_kernel sanitize_bounding_boxes
    to_image to_pil_image to_tensor
"""
_OLDER_NAMES = {"elastic_transform": "elastic", "hflip": "horizontal_flip", "vflip": "vertical_flip"}
_DISPATCHING = {
    name: dispatching(name, globals()[name], __name__)
    for name in __all__
    if name not in (*_AS_THEY_ARE.split(), *_OLDER_NAMES)
}
globals().update(_DISPATCHING, **{old: _DISPATCHING[new] for old, new in _OLDER_NAMES.items()})

for _kind in ANNOTATIONS:
    add_kernel(to_dtype, _kind, lambda inpt, dtype=paddle.float32, scale=False: method.to(inpt, dtype))
    add_kernel(get_size, _kind, lambda inpt: list(inpt.canvas_size if isinstance(inpt, LOCATED) else inpt.shape[-2:]))
