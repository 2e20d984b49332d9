"""The two kinds of image, PIL's and tensors of shape (..., C, H, W), and converting between them."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import paddle
from PIL import Image

from .... import _functions as ops
from .... import method
from ...._core.dtypes import DType, Tensor, default_dtype, is_tensor

Picture: TypeAlias = Any  # a PIL image or a tensor
Fill: TypeAlias = float | Sequence[float] | None


class InterpolationMode(enum.Enum):
    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"


NEAREST, BILINEAR = InterpolationMode.NEAREST, InterpolationMode.BILINEAR
pil_modes_mapping = {mode: Image.Resampling[mode.name.removesuffix("_EXACT")] for mode in InterpolationMode}

_MODES_BY_CHANNELS = {2: ("LA",), 3: ("RGB", "YCbCr", "HSV"), 4: ("RGBA", "CMYK", "RGBX")}
_ONE_CHANNEL_MODES = {"uint8": "L", "int16": "I;16", "int32": "I", "float32": "F"}


def _interpolation_modes_from_int(i: int) -> InterpolationMode:
    return InterpolationMode[Image.Resampling(i).name]


def as_mode(interpolation: Any) -> InterpolationMode:
    if isinstance(interpolation, int):
        return _interpolation_modes_from_int(interpolation)
    if not isinstance(interpolation, (InterpolationMode, str)):
        raise TypeError(f"interpolation should be an InterpolationMode or one of Pillow's, not {interpolation!r}")
    return InterpolationMode(interpolation)


def _is_pil_image(img: Any) -> bool:
    return isinstance(img, Image.Image)


def is_pil(img: Picture) -> bool:
    """Which kind of image it is. Anything else is an error."""
    if isinstance(img, Image.Image):
        return True
    if not is_tensor(img):
        raise TypeError(f"an image is a PIL Image or a tensor, not {type(img)}")
    if img.ndim < 2:
        raise TypeError("Tensor is not a torch image.")
    return False


def get_dimensions(img: Picture) -> list[int]:
    return [len(img.getbands()), img.height, img.width] if is_pil(img) else [1, *img.shape][-3:]


def get_image_size(img: Picture) -> list[int]:
    return get_dimensions(img)[:0:-1]


def get_image_num_channels(img: Picture) -> int:
    return get_dimensions(img)[0]


def pair(value: Any, name: str = "size") -> tuple[Any, Any]:
    values = tuple(value) if isinstance(value, Sequence) or getattr(value, "shape", None) else (value,)
    if len(values) not in (1, 2):
        raise ValueError(f"{name} should be one number or two, not {value!r}")
    return values[0], values[-1]


def pil_fill(img: Image.Image, fill: Fill) -> Any:
    bands = len(img.getbands())
    values = tuple(fill) if isinstance(fill, Sequence) else (fill or 0,)
    if len(values) not in (1, bands):
        raise ValueError(f"fill has {len(values)} values, and the image has {bands} channels")
    values = tuple(value if img.mode == "F" else int(value) for value in values)
    return values[0] if bands == 1 else values * (bands // len(values))


def white(dtype: DType) -> int:
    return 1 if dtype.is_floating_point or dtype == paddle.bool else ops.iinfo(dtype).max


def float_batch(img: Tensor) -> Tensor:
    """As (N, C, H, W), in a dtype that the kernels take."""
    batch = ops.reshape(img, [-1, *get_dimensions(img)])
    return batch if img.dtype in (paddle.float32, paddle.float64) else batch.astype(paddle.float32)


def unbatched(batch: Tensor, like: Tensor) -> Tensor:
    """Undoes `float_batch`."""
    batch = batch if like.dtype.is_floating_point or like.dtype == paddle.bool else ops.round(batch)
    return method.to(ops.reshape(batch, [*like.shape[:-2], *batch.shape[-2:]]), like.dtype)


def _channels_first(pixels: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    if pixels.ndim not in (2, 3):
        raise ValueError(f"pic should be 2/3 dimensional. Got {pixels.ndim} dimensions.")
    return np.atleast_3d(pixels).transpose(2, 0, 1)


def to_tensor(pic: Any) -> Tensor:
    if isinstance(pic, Image.Image):
        pixels = np.asarray(pic.convert("L") if pic.mode == "1" else pic)
        pixels = pixels.astype(np.int16) if pixels.dtype.itemsize == 2 else pixels
    elif isinstance(pic, np.ndarray):
        pixels = pic
    else:
        raise TypeError(f"to_tensor takes a PIL Image or an ndarray, not {type(pic)}")
    pixels = _channels_first(pixels)
    if pixels.dtype != np.uint8:
        return ops.from_numpy(np.require(pixels, requirements=["C", "W"]))
    scaled: Any = pixels.astype(np.float64 if default_dtype() == paddle.float64 else np.float32, order="C")
    scaled /= 255
    return ops.from_numpy(scaled).astype(default_dtype())


def pil_to_tensor(pic: Image.Image) -> Tensor:
    if not isinstance(pic, Image.Image):
        raise TypeError(f"pic should be PIL Image. Got {type(pic)}")
    pixels = _channels_first(np.asarray(pic))
    return ops.from_numpy(pixels != 0 if pic.mode == "1" else pixels.copy())


def to_pil_image(pic: Any, mode: str | None = None) -> Image.Image:
    if is_tensor(pic):
        pixels = pic.detach().numpy()
        pixels = pixels.transpose(1, 2, 0) if pixels.ndim == 3 else pixels
    elif isinstance(pic, np.ndarray):
        pixels = pic
    else:
        raise TypeError(f"pic should be Tensor or ndarray. Got {type(pic)}.")
    channels, height, width = _channels_first(pixels).shape
    if channels > 4:
        raise ValueError(f"pic should not have > 4 channels. Got {channels} channels.")
    if pixels.dtype.kind == "f" and mode != "F":
        pixels = (pixels * 255).astype(np.uint8)
    if pixels.dtype.name not in (_ONE_CHANNEL_MODES if channels == 1 else ("uint8",)):
        raise TypeError(f"Input type {pixels.dtype} is not supported")
    modes = _MODES_BY_CHANNELS.get(channels) or (_ONE_CHANNEL_MODES[pixels.dtype.name],)
    if mode not in (None, *modes):
        raise ValueError(f"mode should be one of {modes} for {channels} channels of {pixels.dtype}, not {mode}")
    return Image.frombytes(mode or modes[0], (width, height), pixels.tobytes())


def convert_image_dtype(image: Tensor, dtype: DType = paddle.float32) -> Tensor:
    if not is_tensor(image):
        raise TypeError("Input img should be Tensor Image")
    if image.dtype == dtype:
        return image
    old, new = white(image.dtype), white(dtype)
    if dtype.is_floating_point:
        return image.astype(dtype) if old == 1 else ops.div(image.astype(dtype), old)
    if image.dtype.is_floating_point:
        if dtype == paddle.int64 or (dtype == paddle.int32 and image.dtype == paddle.float32):
            raise RuntimeError(f"{image.dtype} is too coarse to be scaled to {dtype} without overflow")
        # Just under one more, so that the brightest level gets as wide a share as the others.
        return method.to(ops.mul(image, new + 1 - 1e-3), dtype)
    if old > new:
        return ops.floor_divide(image, (old + 1) // (new + 1)).astype(dtype)
    return ops.mul(image.astype(dtype), (new + 1) // (old + 1))


def standardized(tensor: Tensor, mean: Any, std: Any) -> Tensor:
    """`normalize`, but one channel broadcasts against several means."""
    if not is_tensor(tensor):
        raise TypeError(f"img should be Tensor Image. Got {type(tensor)}")
    if not tensor.dtype.is_floating_point:
        raise TypeError(f"normalize needs a floating image, not {tensor.dtype}")
    if tensor.ndim < 3:
        raise ValueError(f"normalize needs shape (..., C, H, W), not {tuple(tensor.shape)}")
    if not np.all(std.tolist() if is_tensor(std) else std):
        raise ValueError("normalize cannot divide by a std of zero")
    mean, std = (ops.as_tensor(each, dtype=tensor.dtype) for each in (mean, std))
    mean, std = (each.reshape([-1, 1, 1]) if each.ndim == 1 else each for each in (mean, std))
    return ops.div(ops.sub(tensor, mean), std)


def normalize(tensor: Tensor, mean: Any, std: Any, inplace: bool = False) -> Tensor:
    result = standardized(tensor, mean, std)
    if result.shape != tensor.shape:
        raise RuntimeError(f"mean and std would broadcast the image from {tensor.shape} to {result.shape}")
    return method.copy_(tensor, result) if inplace else result
