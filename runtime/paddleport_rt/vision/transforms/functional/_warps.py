"""Affine, perspective and elastic warps. Each finds, for every pixel of the result, where in the image it lies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from PIL import Image

from .... import _functions as ops
from .... import method
from ...._core.dtypes import Tensor
from ....nn import functional as F
from ._images import (
    BILINEAR,
    NEAREST,
    Fill,
    Picture,
    as_mode,
    float_batch,
    get_image_size,
    is_pil,
    pil_fill,
    pil_modes_mapping,
    pil_to_tensor,
    to_pil_image,
    unbatched,
)

Point = Sequence[float]


def _get_inverse_affine_matrix(
    center: Point, angle: float, translate: Point, scale: float, shear: Point, inverted: bool = True
) -> list[float]:
    turn, along_x, along_y = map(math.radians, (angle, *shear))
    a, c = math.cos(turn - along_y) / math.cos(along_y), math.sin(turn - along_y) / math.cos(along_y)
    b, d = -a * math.tan(along_x) - math.sin(turn), -c * math.tan(along_x) + math.cos(turn)
    source, target = np.array(center, float), np.add(center, translate)
    if inverted:  # rotation and shear keep areas, so the adjugate is the inverse
        linear, source, target = np.array([[d, -b], [-c, a]]) / scale, target, source
    else:
        linear = np.array([[a, b], [c, d]]) * scale
    return np.column_stack([linear, target - (linear * source).sum(1)]).ravel().tolist()


def _nearest(batch: Tensor, grid: np.ndarray[Any, Any], background: Tensor) -> Tensor:
    """One look-up, in which every place outside the image names an extra pixel that holds the background."""
    count, channels, height, width = batch.shape
    x, y = (np.rint((grid[..., n] + 1) * (side / 2) - 0.5).astype(np.int64) for n, side in enumerate((width, height)))
    places = np.where((x >= 0) & (x < width) & (y >= 0) & (y < height), y * width + x, height * width)
    pixels = ops.cat([ops.flatten(batch, 2), method.expand(background[:, 0], count, channels, 1)], 2)
    planes = np.arange(count * channels)[:, None, None] * pixels.shape[2]
    return ops.take(pixels, ops.from_numpy(planes + places))


def _sample(img: Tensor, grid: Tensor, interpolation: Any, fill: Fill) -> Tensor:
    mode, batch = as_mode(interpolation).value, float_batch(img)
    if mode not in ("nearest", "bilinear"):
        raise ValueError(f"Interpolation mode '{mode}' is unsupported with Tensor input")
    background = ops.tensor(0 if fill is None else fill, dtype=batch.dtype).reshape([-1, 1, 1])
    if len(background) not in (1, batch.shape[1]):
        raise ValueError(f"fill has {len(background)} values, and the image has {batch.shape[1]} channels")
    grid = grid.astype(batch.dtype)
    if mode == "nearest":
        return unbatched(_nearest(batch, grid[0].numpy(), background), img)
    grid = method.expand(grid, batch.shape[0], -1, -1, -1)
    if fill is None:
        return unbatched(F.grid_sample(batch, grid, mode, align_corners=False), img)
    # An extra channel of ones shows how much of each pixel came from inside the image.
    both = ops.cat([batch, ops.ones_like(batch[:, :1])], 1)
    both = F.grid_sample(both, grid, mode, align_corners=False)
    return unbatched(both[:, :-1] * both[:, -1:] + (1 - both[:, -1:]) * background, img)


def _project(rows: Any, img: Tensor, size: Sequence[int], origin: Point, unit: Point) -> Tensor:
    """The pixel centres of an image of that size, counted from `origin`, times a matrix of two rows."""
    dtype = paddle.float64 if img.dtype == paddle.float64 else paddle.float32
    places = np.ones((size[1], size[0], 3), np.float32)
    places[..., 0], places[..., 1] = np.arange(size[0]) + 0.5 - origin[0], np.arange(size[1])[:, None] + 0.5 - origin[1]
    points = ops.from_numpy(places.reshape(-1, 3)).astype(dtype)
    matrix = ops.div(ops.tensor(rows, dtype=dtype).reshape([2, 3]).t(), ops.tensor(unit, dtype=dtype))
    return ops.mm(points, matrix).reshape([1, size[1], size[0], 2])


def _half(size: Sequence[int]) -> list[float]:
    return [side / 2 for side in size]


def _from_middle(img: Tensor, center: Point | None) -> Point:
    return (0, 0) if center is None else [at - half for at, half in zip(center, _half(get_image_size(img)))]


def _warp(img: Tensor, matrix: list[float], size: Sequence[int], interpolation: Any, fill: Fill) -> Tensor:
    return _sample(img, _project(matrix, img, size, _half(size), _half(get_image_size(img))), interpolation, fill)


def _pil_options(img: Image.Image, interpolation: Any, fill: Fill) -> dict[str, Any]:
    return {"resample": pil_modes_mapping[as_mode(interpolation)], "fillcolor": pil_fill(img, fill)}


def shear_angles(shear: Any, translate: Point, scale: float) -> Point:
    """Checks the other arguments of `affine` too."""
    shear = [*shear, *shear][: max(2, len(shear))] if isinstance(shear, Sequence) else [shear, 0]
    if len(translate) != 2 or len(shear) != 2 or scale <= 0:
        raise ValueError("translate and shear should have two values, and scale should be positive")
    return shear


def affine(
    img: Picture,
    angle: float,
    translate: Point,
    scale: float,
    shear: Any,
    interpolation: Any = NEAREST,
    fill: Fill = None,
    center: Point | None = None,
) -> Picture:
    shear = shear_angles(shear, translate, scale)
    if is_pil(img):
        matrix = _get_inverse_affine_matrix(center or _half(img.size), angle, translate, scale, shear)
        return img.transform(img.size, Image.Transform.AFFINE, matrix, **_pil_options(img, interpolation, fill))
    matrix = _get_inverse_affine_matrix(_from_middle(img, center), angle, translate, scale, shear)
    return _warp(img, matrix, get_image_size(img), interpolation, fill)


def _enclosing_size(matrix: list[float], size: Sequence[int]) -> list[int]:
    half = np.array(_half(size), np.float32)
    corners = np.column_stack([half * [[-1, -1], [-1, 1], [1, 1], [1, -1]], np.ones(4)]).astype(np.float32)
    moved = corners @ np.array(matrix, np.float32).reshape(2, 3).T + half
    moved = np.trunc(moved / 1e-4) * 1e-4  # rounding noise must not add a row
    return (np.ceil(moved.max(0)) - np.floor(moved.min(0))).astype(int).tolist()


def rotate(
    img: Picture,
    angle: float,
    interpolation: Any = NEAREST,
    expand: bool = False,
    center: Point | None = None,
    fill: Fill = None,
) -> Picture:
    if is_pil(img):
        return img.rotate(angle, expand=expand, center=center, **_pil_options(img, interpolation, fill))
    matrix, size = _get_inverse_affine_matrix(_from_middle(img, center), -angle, (0, 0), 1, (0, 0)), get_image_size(img)
    return _warp(img, matrix, _enclosing_size(matrix, size) if expand else size, interpolation, fill)


def _get_perspective_coeffs(startpoints: Sequence[Point], endpoints: Sequence[Point]) -> list[float]:
    if len(startpoints) != 4 or len(endpoints) != 4:
        raise ValueError(f"Please provide exactly four corners, got {len(startpoints)} and {len(endpoints)}.")
    equations = []
    for (u, v), (x, y) in zip(startpoints, endpoints):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.linalg.solve(np.array(equations, float), np.ravel(startpoints)).astype(np.float32).tolist()


def perspective(
    img: Picture, startpoints: Any, endpoints: Any, interpolation: Any = BILINEAR, fill: Fill = None
) -> Picture:
    return perspective_by(img, _get_perspective_coeffs(startpoints, endpoints), interpolation, fill)


def perspective_by(img: Picture, terms: Sequence[float], interpolation: Any, fill: Fill) -> Picture:
    size = get_image_size(img)
    if is_pil(img):
        return img.transform(img.size, Image.Transform.PERSPECTIVE, terms, **_pil_options(img, interpolation, fill))
    depth = _project([*terms[6:], 1] * 2, img, size, (0, 0), (1, 1))
    return _sample(img, _project(terms[:6], img, size, (0, 0), _half(size)) / depth - 1, interpolation, fill)


def elastic_transform(img: Picture, displacement: Tensor, interpolation: Any = BILINEAR, fill: Fill = None) -> Picture:
    if is_pil(img):
        return to_pil_image(elastic_transform(pil_to_tensor(img), displacement, interpolation, fill), img.mode)
    width, height = get_image_size(img)
    if tuple(displacement.shape) != (1, height, width, 2):
        raise ValueError(f"displacement should have shape {(1, height, width, 2)}, not {tuple(displacement.shape)}")
    sides = (ops.linspace((1 - side) / side, (side - 1) / side, side) for side in (width, height))
    return _sample(img, ops.stack(ops.meshgrid(*sides, indexing="xy"), -1) + displacement, interpolation, fill)
