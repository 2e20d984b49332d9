"""Changes of brightness, colour and sharpness."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from PIL import Image, ImageEnhance, ImageOps

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor
from ...._core.places import on_place_of_inputs
from ...._tensor.assignments import at
from ....nn import functional as F
from ._framing import pad
from ._images import (
    Picture,
    convert_image_dtype,
    float_batch,
    get_image_num_channels,
    is_pil,
    pair,
    pil_to_tensor,
    to_pil_image,
    unbatched,
    white,
)


def _is_gray(img: Tensor) -> bool:
    """For a tensor that has to be either gray or RGB."""
    if (channels := get_image_num_channels(img)) not in (1, 3):
        raise TypeError(f"Input image tensor should have 1 or 3 channels, but has shape {tuple(img.shape)}")
    return channels == 1


def _require_bytes(img: Tensor) -> None:
    _is_gray(img)
    if img.dtype != paddle.uint8:
        raise TypeError(f"this needs a uint8 image, not {img.dtype}")


def _non_negative(factor: float, name: str) -> float:
    if factor < 0:
        raise ValueError(f"{name} ({factor}) is not non-negative.")
    return float(factor)


def _blend(img: Tensor, other: Any, share: float) -> Tensor:
    mixed = ops.add(ops.mul(img, share), ops.mul(other, 1 - share))
    return method.to(ops.clamp(mixed, 0, white(img.dtype)), img.dtype)


def _filter(batch: Tensor, kernel: Tensor) -> Tensor:
    planes = batch.reshape([-1, 1, *batch.shape[-2:]])
    return F.conv2d(planes, kernel[None, None].astype(batch.dtype))


def rgb_to_grayscale(img: Picture, num_output_channels: int = 1) -> Picture:
    if num_output_channels not in (1, 3):
        raise ValueError("num_output_channels should be either 1 or 3")
    if is_pil(img):
        return img.convert("L") if num_output_channels == 1 else img.convert("L").convert("RGB")
    if _is_gray(img):
        gray = ops.clone(img)
    else:
        red, green, blue = map(ops.mul, ops.split(img, 1, -3), (0.2989, 0.587, 0.114))
        gray = method.to(red + green + blue, img.dtype)
    return gray if num_output_channels == 1 else method.expand(gray, img.shape)


def to_grayscale(img: Image.Image, num_output_channels: int = 1) -> Image.Image:
    if not is_pil(img):
        raise TypeError("Input should be PIL Image")
    return rgb_to_grayscale(img, num_output_channels)


def adjust_brightness(img: Picture, brightness_factor: float) -> Picture:
    if is_pil(img):
        return ImageEnhance.Brightness(img).enhance(brightness_factor)
    return _blend(img, ops.zeros_like(img), _non_negative(brightness_factor, "brightness_factor"))


def adjust_contrast(img: Picture, contrast_factor: float) -> Picture:
    if is_pil(img):
        return ImageEnhance.Contrast(img).enhance(contrast_factor)
    gray = rgb_to_grayscale(img)
    mean = ops.mean(gray if gray.dtype.is_floating_point else gray.astype(paddle.float32), (-3, -2, -1), keepdim=True)
    return _blend(img, mean, _non_negative(contrast_factor, "contrast_factor"))


def adjust_saturation(img: Picture, saturation_factor: float) -> Picture:
    if is_pil(img):
        return ImageEnhance.Color(img).enhance(saturation_factor)
    share = _non_negative(saturation_factor, "saturation_factor")
    return img if _is_gray(img) else _blend(img, rgb_to_grayscale(img), share)


def adjust_sharpness(img: Picture, sharpness_factor: float) -> Picture:
    if is_pil(img):
        return ImageEnhance.Sharpness(img).enhance(sharpness_factor)
    share = _non_negative(sharpness_factor, "sharpness_factor")
    if min(img.shape[-2:]) <= 2:
        return img
    smooth, kernel = (
        ops.clone(img),
        ops.tensor([[1 / 13] * 3, [1 / 13, 5 / 13, 1 / 13], [1 / 13] * 3], dtype=paddle.float64),
    )
    at(smooth)[..., 1:-1, 1:-1] = unbatched(_filter(float_batch(img), kernel), img)
    return _blend(img, smooth, share)


def _turn_hue(rgb: Tensor, turn: float) -> Tensor:
    red, green, blue = ops.split(rgb, 1, -3)
    high = ops.amax(rgb, -3, keepdim=True)
    chroma = high - ops.amin(rgb, -3, keepdim=True)
    step = ops.where(chroma > 0, chroma, 1.0)
    sixths = ops.where(green >= high, 2 + (blue - red) / step, 4 + (red - green) / step)
    sixths = ops.where(red >= high, (green - blue) / step, sixths) + 6 * turn
    # Each channel falls from `high` to the lowest value and back, a third of a turn after the one before.
    phase = ops.remainder(sixths + ops.tensor([5, 3, 1], dtype=rgb.dtype).reshape([3, 1, 1]), 6)
    turned = high - chroma * ops.clamp(ops.minimum(phase, 4 - phase), 0, 1)
    # Bicubic resizing leaves values outside [0, 1]. torchvision clamps all but the highest channel.
    return ops.where(phase >= 4, turned, ops.clamp(turned, 0, 1))


def adjust_hue(img: Picture, hue_factor: float) -> Picture:
    if not -0.5 <= hue_factor <= 0.5:
        raise ValueError(f"hue_factor ({hue_factor}) is not in [-0.5, 0.5].")
    if not is_pil(img):
        return img if _is_gray(img) else convert_image_dtype(_turn_hue(convert_image_dtype(img), hue_factor), img.dtype)
    if img.mode in ("L", "1", "I", "F"):
        return img
    hue, *others = img.convert("HSV").split()
    turned = hue.point([(level + int(hue_factor * 255)) % 256 for level in range(256)])
    return Image.merge("HSV", (turned, *others)).convert(img.mode)


def adjust_gamma(img: Picture, gamma: float, gain: float = 1) -> Picture:
    gamma = _non_negative(gamma, "gamma")
    if is_pil(img):
        levels = [int((256 - 1e-3) * gain * (level / 255) ** gamma) for level in range(256)]
        return img.convert("RGB").point(levels * 3).convert(img.mode)
    unit = img if img.dtype.is_floating_point else convert_image_dtype(img)
    return convert_image_dtype(ops.clamp(ops.pow(unit, gamma) * gain, 0, 1), img.dtype)


def invert(img: Picture) -> Picture:
    return ImageOps.invert(img) if is_pil(img) else ops.rsub(img, white(img.dtype))


def posterize(img: Picture, bits: int) -> Picture:
    if not 0 <= bits <= 8:
        raise ValueError(f"The number of bits should be between 0 and 8. Got {bits}")
    if is_pil(img):
        return ImageOps.posterize(img, bits)
    _require_bytes(img)
    return ops.bitwise_and(img, 256 - 2 ** (8 - bits))


def solarize(img: Picture, threshold: float) -> Picture:
    if is_pil(img):
        return ImageOps.solarize(img, threshold)  # type: ignore[arg-type]
    if threshold > white(img.dtype):
        raise ValueError("the threshold is above the largest value that a pixel can have")
    return ops.where(ops.ge(img, threshold), invert(img), img)


def autocontrast(img: Picture) -> Picture:
    return stretch_levels(img, lambda values, span, bound: values * (ops.reciprocal(span) * bound))


def stretch_levels(img: Picture, scale: Callable[[Tensor, Tensor, int], Tensor]) -> Picture:
    """How `scale` rounds decides whether the brightest byte becomes 254 or 255, and the two versions differ."""
    if is_pil(img):
        return ImageOps.autocontrast(img)
    values, bound = img if img.dtype.is_floating_point else img.astype(paddle.float32), white(img.dtype)
    low, high = ops.amin(values, (-2, -1), keepdim=True), ops.amax(values, (-2, -1), keepdim=True)
    varies = high > low
    stretched = scale(values - low, ops.where(varies, high - low, 1.0), bound)
    return method.to(ops.clamp(ops.where(varies, stretched, values), 0, bound), img.dtype)


@on_place_of_inputs
def equalize(img: Picture) -> Picture:
    if is_pil(img):
        return ImageOps.equalize(img)
    _require_bytes(img)
    planes = img.numpy().reshape(-1, *img.shape[-2:])
    return ops.tensor(np.stack([np.asarray(equalize(Image.fromarray(plane))) for plane in planes]).reshape(img.shape))


def gaussian_blur(img: Picture, kernel_size: int | Sequence[int], sigma: Any = None) -> Picture:
    sizes = pair(kernel_size, "kernel_size")
    sigmas = [0.15 * size + 0.35 for size in sizes] if sigma is None else pair(sigma, "sigma")
    if any(size < 0 or size % 2 == 0 for size in sizes) or min(sigmas) <= 0:
        raise ValueError(f"kernel_size should be odd and positive, and sigma positive. Got {kernel_size} and {sigma}")
    if is_pil(img):
        mode = img.mode if get_image_num_channels(img) > 1 or img.mode == "F" else None
        return to_pil_image(gaussian_blur(pil_to_tensor(img), sizes, sigmas), mode)
    batch = pad(float_batch(img), [size // 2 for size in sizes], padding_mode="reflect")
    for size, width, shape in zip(sizes, sigmas, ((1, -1), (-1, 1))):
        bell = np.exp(-0.5 * ((np.arange(size) - size // 2) / width) ** 2)
        batch = _filter(batch, ops.tensor((bell / bell.sum()).reshape(shape)))
    return unbatched(batch, img)
