"""Resizing, cropping, padding, flipping and erasing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from PIL import Image, ImageOps

from .... import _functions as ops
from ...._core.dtypes import Tensor, is_tensor
from ...._tensor.assignments import at
from ....nn import functional as F
from ._images import (
    BILINEAR,
    Fill,
    Picture,
    as_mode,
    float_batch,
    get_dimensions,
    is_pil,
    pair,
    pil_fill,
    pil_modes_mapping,
    unbatched,
)

PADDING_MODES = ("constant", "edge", "reflect", "symmetric")


def resized_size(old_size: Sequence[int], size: Any, max_size: int | None) -> list[int]:
    wanted = list(size) if isinstance(size, Sequence) else [size]
    if len(wanted) == 2 and max_size is None:
        return [int(side) for side in wanted]
    if len(wanted) != 1:
        raise ValueError(f"size should be one number or, without max_size, two; got {size!r}")
    height, width = old_size
    short, long = sorted((height, width))
    if size is None and max_size:
        short, long = int(max_size * short / long), max_size
    elif max_size is not None and max_size <= wanted[0]:
        raise ValueError(f"max_size={max_size} must be above size={size}")
    else:
        short, long = int(wanted[0]), int(wanted[0] * long / short)
    if max_size is not None and long > max_size:
        short, long = int(max_size * short / long), max_size
    return [long, short] if width <= height else [short, long]


def resize(
    img: Picture, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
) -> Picture:
    mode, size = as_mode(interpolation), resized_size(get_dimensions(img)[1:], size, max_size)
    if size == get_dimensions(img)[1:]:
        return img
    if is_pil(img):
        return img.resize((size[1], size[0]), pil_modes_mapping[mode])
    smooth = {} if "nearest" in mode.value else {"align_corners": False, "antialias": bool(antialias)}
    batch = F.interpolate(float_batch(img), size, mode=mode.value, **smooth)
    return unbatched(ops.clamp(batch, 0, 255) if img.dtype == paddle.uint8 else batch, img)


def padding_sides(padding: Any) -> tuple[int, ...]:
    """Left, top, right and bottom."""
    given = tuple(padding) if isinstance(padding, Sequence) else (padding,)
    if len(given) not in (1, 2, 4):
        raise ValueError(f"padding takes 1, 2 or 4 numbers, not {len(given)}")
    return tuple(map(int, given)) * (4 // len(given))


def _sources(length: int, before: int, after: int, mode: Any) -> np.ndarray[Any, Any]:
    """For each position along a padded side, the position that it copies."""
    return np.pad(np.arange(max(-before, 0), length - max(-after, 0)), (max(before, 0), max(after, 0)), mode)


def pad(img: Picture, padding: Any, fill: Fill = 0, padding_mode: str = "constant") -> Picture:
    if padding_mode not in PADDING_MODES:
        raise ValueError("unknown padding_mode; choose edge, constant, symmetric or reflect")
    left, top, right, bottom = sides = padding_sides(padding)
    _, height, width = get_dimensions(img)
    if padding_mode == "constant":
        if is_pil(img):
            return ImageOps.expand(
                img, (left, top, right, bottom), fill if isinstance(fill, str) else pil_fill(img, fill)
            )
        if not isinstance(fill, Sequence):
            return F.pad(img, (left, right, top, bottom), value=fill or 0)
        fills = fill if len(fill) > 1 else [*fill] * img.shape[-3]
        return ops.stack([pad(plane, sides, each) for plane, each in zip(ops.unbind(img, -3), fills, strict=True)], -3)
    rows, columns = _sources(height, top, bottom, padding_mode), _sources(width, left, right, padding_mode)
    if is_pil(img):
        padded = Image.fromarray(np.asarray(img)[rows][:, columns])
        if img.mode == "P":
            padded.putpalette(img.getpalette())
        return padded
    if padding_mode == "reflect" and (max(left, right) >= width or max(top, bottom) >= height):
        raise RuntimeError(f"cannot reflect {sides} pixels: each must be below the image's size")
    return ops.index_select(ops.index_select(img, -2, ops.tensor(rows)), -1, ops.tensor(columns))


def crop(img: Picture, top: int, left: int, height: int, width: int) -> Picture:
    if is_pil(img):
        return img.crop(tuple(float(edge) for edge in (left, top, left + width, top + height)))
    top, left, height, width = int(top), int(left), int(height), int(width)
    inside = img[..., max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    missing_rows, missing_columns = height - inside.shape[-2], width - inside.shape[-1]
    if not missing_rows and not missing_columns:
        return inside
    above, before = min(max(-top, 0), height), min(max(-left, 0), width)
    return pad(inside, (before, above, missing_columns - before, missing_rows - above))


def center_crop(img: Picture, output_size: Any) -> Picture:
    size = [int(side) for side in pair(output_size)]
    spare = [has - wanted for has, wanted in zip(get_dimensions(img)[1:], size)]
    top, left = (round(each / 2) if each >= 0 else -(-each // 2) for each in spare)
    return crop(img, top, left, *size)


def resized_crop(
    img: Picture,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Any,
    interpolation: Any = BILINEAR,
    antialias: bool | None = True,
) -> Picture:
    return resize(crop(img, top, left, height, width), size, interpolation, antialias=antialias)


def hflip(img: Picture) -> Picture:
    return ImageOps.mirror(img) if is_pil(img) else ops.flip(img, (-1,))


def vflip(img: Picture) -> Picture:
    return ImageOps.flip(img) if is_pil(img) else ops.flip(img, (-2,))


def five_crop(img: Picture, size: Any) -> tuple[Picture, ...]:
    (height, width), (_, rows, columns) = map(int, pair(size)), get_dimensions(img)
    if height > rows or width > columns:
        raise ValueError(f"cannot crop {size} from an image of {(rows, columns)}")
    corners = (crop(img, top, left, height, width) for top in (0, rows - height) for left in (0, columns - width))
    return (*corners, center_crop(img, size))


def ten_crop(img: Picture, size: Any, vertical_flip: bool = False) -> tuple[Picture, ...]:
    return five_crop(img, size) + five_crop(vflip(img) if vertical_flip else hflip(img), size)


def erase(img: Tensor, i: int, j: int, h: int, w: int, v: Tensor, inplace: bool = False) -> Tensor:
    if not is_tensor(img):
        raise TypeError(f"img should be Tensor Image. Got {type(img)}")
    result = img if inplace else ops.clone(img)
    at(result)[..., i : i + h, j : j + w] = v
    return result
