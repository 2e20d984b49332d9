"""Sampling images and volumes at a grid of points."""

from __future__ import annotations

import functools
import itertools
import math
import warnings
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import _C_ops

from ..._core.autocast import autocasts, autocasts_to_float32
from ..._core.dims import as_ints, empty_result, is_empty
from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ..._core.promotion import check_same_dtype
from ..._core.registry import operation
from ..._core.scattering import add_along
from ..._core.second_order import fused_kernel
from ..._core.values import is_on_card
from ..._core.zero_gradients import is_all_finite
from ._resampling import cubic
from ._shared import all_requiring_grad, check_floating, fill_where, flatten, widened

_Tap = tuple[Tensor, Tensor]  # a pixel along one axis for each point, and its weight


def _alignment(align_corners: bool | None) -> bool:
    if align_corners is None:
        message = "Default grid_sample and affine_grid behavior is align_corners=False; pass it to be sure."
        warnings.warn(message, stacklevel=2)
    return bool(align_corners)


def _brought_inside(place: Tensor, size: int, padding_mode: str, align: bool) -> Tensor:
    if padding_mode == "zeros":
        return place
    if padding_mode == "reflection" and size > 1:
        low, span = (0.0, size - 1) if align else (-0.5, size)
        place = place - low
        place = paddle.where(place < 0, -place, place)
        place = place - paddle.floor(place.detach() / (2 * span)) * (2 * span)
        place = paddle.where(place < span, place, 2 * span - place) + low
    return fill_where(place >= size - 1, size - 1, paddle.where(place > 0, place, paddle.zeros_like(place)))


def _taps(coordinate: Tensor, size: int, mode: str, padding_mode: str, align: bool) -> list[_Tap]:
    """The pixels along one axis that contribute to each point, with their weights."""
    place = (coordinate + 1) * ((size - 1) / 2) if align else (coordinate + 1) * (size / 2) - 0.5
    if mode == "bicubic":
        left = paddle.floor(place.detach())
        distances = (place - left + 1, place - left, left + 1 - place, left + 2 - place)
        return [
            (_brought_inside(left + shift, size, padding_mode, align), cubic(distance, -0.75, paddle.where))
            for shift, distance in enumerate(distances, -1)
        ]
    place = _brought_inside(place, size, padding_mode, align)
    if mode == "nearest":
        return [
            (
                paddle.round(place.detach()),
                paddle.where(paddle.isfinite(place), place * 0, paddle.zeros_like(place)) + 1,
            )
        ]
    left = paddle.floor(place.detach())
    return [(left, left + 1 - place), (left + 1, place - left)]


def _axis_taps(input: Tensor, grid: Tensor, mode: str, padding_mode: str, align: bool) -> list[list[_Tap]]:
    sizes = input.shape[2:]
    # Splitting along the last dimension is many times slower than transposing first.
    coordinates = paddle.split(paddle.transpose(paddle.reshape(grid, [0, -1, len(sizes)]), [0, 2, 1]), len(sizes), 1)
    return [_taps(each, size, mode, padding_mode, align) for each, size in zip(coordinates[::-1], sizes)]


def _locate(corner: Sequence[_Tap], shape: Sequence[int]) -> tuple[Tensor, Tensor]:
    """One pixel for each point: its index in each flattened channel, and whether it lies outside."""
    index, inside = paddle.zeros([], paddle.int64), paddle.ones([], paddle.bool)
    for (pixel, _), size in zip(corner, shape[2:]):
        inside = inside & (pixel >= 0) & (pixel < size)
        index = index * size + cast(fill_where(~inside, 0.0, pixel), paddle.int64)
    return paddle.expand(index, [-1, shape[1], -1]), ~inside


def _sample(input: Tensor, grid: Tensor, mode: str, padding_mode: str, align: bool) -> Tensor:
    flat, terms = flatten(input, 2), []
    for corner in itertools.product(*_axis_taps(input, grid, mode, padding_mode, align)):
        index, outside = _locate(corner, input.shape)
        values = fill_where(outside, 0.0, paddle.take_along_axis(flat, index, 2, False))
        terms.append(values * math.prod(weight for _, weight in corner))
    return paddle.reshape(sum(terms[1:], terms[0]), [0, 0, *grid.shape[1:-1]])


def _bilinear_gradients(
    grad: Tensor, input: Tensor, grid: Tensor, padding_mode: str, align: bool
) -> tuple[Tensor, Tensor]:
    """The kernel's gradients from differentiable operations. A point held at the border was detached before."""
    flat, grad, sizes = flatten(input, 2), flatten(grad, 2), input.shape[2:]
    along = _axis_taps(input, grid, "bilinear", padding_mode, align)
    of_input, slopes = paddle.zeros_like(flat), [0.0] * len(sizes)
    for sides in itertools.product((0, 1), repeat=len(sizes)):
        corner = [taps[side] for taps, side in zip(along, sides)]
        (index, outside), weights = _locate(corner, input.shape), [weight for _, weight in corner]
        arriving = fill_where(outside, 0.0, grad)
        of_input = add_along(of_input, 2, index, arriving * math.prod(weights))
        pull = paddle.sum(arriving * paddle.take_along_axis(flat, index, 2, False), 1, keepdim=True)
        for axis, side in enumerate(sides):
            scale = (side - 0.5) * (sizes[axis] - 1 if align else sizes[axis])
            slopes[axis] = slopes[axis] + pull * math.prod(weights[:axis] + weights[axis + 1 :]) * scale
    return paddle.reshape(of_input, input.shape), paddle.reshape(paddle.stack(slopes[::-1], -1), grid.shape)


@operation
@autocasts_to_float32
def grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool | None = None
) -> Tensor:
    if mode not in ("bilinear", "nearest", "bicubic"):
        raise ValueError(f"unknown mode {mode!r}; grid_sample has 'nearest', 'bilinear' and 'bicubic'")
    if padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(
            f"grid_sample(): expected 'zeros', 'border' or 'reflection' padding, but got: '{padding_mode}'"
        )
    align, shape, points = _alignment(align_corners), input.shape, grid.shape
    if len(shape) not in (4, 5) or len(points) != len(shape) or points[-1] != len(shape) - 2 or points[0] != shape[0]:
        raise RuntimeError(f"grid_sampler(): a grid of size {list(points)} does not fit input of size {list(shape)}")
    if 0 in shape[2:] or (mode == "bicubic" and len(shape) == 5):
        raise RuntimeError(f"grid_sampler(): {mode} interpolation does not support input of size {list(shape)}")
    check_floating(input, "grid_sampler")
    check_same_dtype("grid", input, grid)
    if is_empty(input) or is_empty(grid):
        return empty_result([*shape[:2], *points[1:-1]], input.dtype, input, grid)
    wide, grid = widened(input), widened(grid)
    # Paddle's kernel rounds ties and reflects differently, and reads outside the input at a NaN.
    if mode == "bilinear" and padding_mode != "reflection" and (is_on_card(grid) or is_all_finite(grid)):
        if is_on_card(grid):  # as torch has it on a GPU: such a point lies outside the input
            grid = paddle.where(paddle.isfinite(grid), grid, cast(grid > 0, grid.dtype) * 2e4 - 1e4)
        if padding_mode == "border" and not grid.stop_gradient:  # a point exactly on the border has no gradient
            border = paddle.to_tensor([1.0 if align else 1 - 1 / size for size in shape[:1:-1]], grid.dtype)
            grid = paddle.where(paddle.abs(grid) >= border, grid.detach(), grid)
        sampled = fused_kernel(
            lambda *tensors: _C_ops.grid_sample(*all_requiring_grad(*tensors), mode, padding_mode, align),
            functools.partial(_bilinear_gradients, padding_mode=padding_mode, align=align),
            wide,
            grid,
        )
        return cast(sampled, input.dtype)
    return cast(_sample(wide, grid, mode, padding_mode, align), input.dtype)


@operation
@autocasts
def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    align, shape = _alignment(align_corners), as_ints(size)
    axes = len(shape) - 2
    if kind(theta.dtype) != FLOATING:
        raise ValueError(f"affine_grid needs a floating theta, not {theta.dtype}")
    if axes not in (2, 3):
        raise NotImplementedError(f"affine_grid only supports 4D and 5D sizes. Got size {shape}.")
    if theta.ndim != 3 or theta.shape[1:] != [axes, axes + 1]:
        raise ValueError(f"Expected a batch of affine matrices of shape Nx{axes}x{axes + 1}. Got {list(theta.shape)}.")
    if min(shape[2:]) <= 0 or not shape[0]:
        raise ValueError(f"Expected non-zero, positive output size. Got {shape}")
    if theta.shape[0] != shape[0]:
        raise RuntimeError(f"Expected {shape[0]} affine matrices, but got {theta.shape[0]}")
    lines = [np.linspace(-1, 1, count) * ((count - 1) / count if count == 1 or not align else 1) for count in shape[2:]]
    points = np.stack([*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(shape[2:])], -1).reshape(-1, axes + 1)
    moved = paddle.matmul(cast(paddle.to_tensor(points), theta.dtype), theta, transpose_y=True)
    return paddle.reshape(moved, [0, *shape[2:], axes])
