"""Resizing signals, images and volumes."""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from ..._core.dims import as_int, at_least_one, empty_result, is_empty, is_open
from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ..._core.registry import operation
from ..._core.second_order import linear_kernel
from ..._core.values import is_moderate
from ..._cpu.arrays import is_large_float, tensor_of
from ..._cpu.products import matmul
from ..._cpu.sums import enlarged
from ._resampling import Axis, antialiased_taps, fixed_point_matrix, nearest_positions, plain_taps
from ._shared import Sizes, check_floating, widened
from .adaptive_pooling import adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d

Scales = float | Sequence[float] | None

# The family of each weighted mode's kernel, and the number of axes it takes.
_WEIGHTED = {
    "linear": ("linear", 1),
    "bilinear": ("linear", 2),
    "trilinear": ("linear", 3),
    "bicubic": ("cubic", 2),
    "lanczos": ("lanczos", 2),
}
# Up to this output height plus width, torch's nearest mode ignores a scale_factor that keeps or doubles a size.
_SMALL_IMAGE = 128
_LONGEST_MATRIX = 256  # pixels, up to which a product with a full matrix is quicker than Paddle's gradient


def _one_each(value: Any, input: Tensor, name: str) -> list[Any]:
    count = input.ndim - 2
    if getattr(value, "ndim", 0):
        value = value.tolist()
    values = list(value) if isinstance(value, (list, tuple)) else [value] * count
    if len(values) != count:
        raise ValueError(f"{name}={value} needs one entry for each spatial size in {list(input.shape[2:])}")
    return values


def _is_whole(length: Any) -> bool:
    return not is_open(length) and length.is_integer()


def _axes(input: Tensor, size: Sizes | None, scale_factor: Scales, recompute: bool | None, align: bool) -> list[Axis]:
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate needs size or scale_factor, and only one of them")
    sizes = input.shape[2:]
    if size is not None:
        if recompute:
            raise ValueError("recompute_scale_factor goes with scale_factor, not with size")
        return [Axis(old, as_int(new), None, align) for old, new in zip(sizes, _one_each(size, input, "size"))]
    return [
        Axis(old, old * int(scale), None, align)
        if scale.is_integer()
        else Axis(old, math.floor(old * scale), None if recompute or _is_whole(old * scale) else scale, align)
        for old, scale in zip(sizes, map(float, _one_each(scale_factor, input, "scale_factor")))
    ]


def _with_kernel(input: Tensor, axes: list[Axis], mode: str) -> Tensor:
    kernel = getattr(_C_ops, f"{mode}_interp")
    if is_open(*(lengths := [axis.length for axis in axes])):
        wanted = [paddle.full([1], length, paddle.int32) for length in lengths]
        return kernel(input, None, wanted, None, "NCHW", -1, -1, -1, [], mode, axes[0].align_corners, 0)
    counts = [-1] * (3 - len(axes)) + [axis.length for axis in axes]
    by_products = len(axes) == 2 and is_large_float(input) and max(axis.size for axis in axes) <= _LONGEST_MATRIX
    return linear_kernel(
        lambda x: kernel(x, None, None, None, "NCHW", *counts, [], mode, axes[0].align_corners, 0),
        input,
        functools.partial(_gradient_by_products, axes, mode) if by_products else None,
    )


def _gradient_by_products(axes: list[Axis], mode: str, grad: Tensor) -> Tensor | None:
    """Resizing along an axis is a product with the resized identity. That would spread an infinity."""
    if not is_moderate(grad):
        return None

    def matrix(axis: Axis) -> Tensor:
        identity = tensor_of(np.eye(axis.size, dtype=np.float32)[None, None], paddle.float32)
        return _C_ops.squeeze(_with_kernel(identity, [axis, axis._replace(length=axis.size)], mode), [0, 1])

    down, across = map(matrix, axes)
    return matmul(down, matmul(grad, across), True)


def _nearest_for_open_sizes(input: Tensor, axes: list[Axis], exact: bool) -> Tensor:
    for dim, axis in enumerate(axes, 2):
        size, length = (paddle.full([], each, paddle.float32) for each in (axis.size, axis.length))
        step = paddle.full([], 1 / axis.scale, paddle.float32) if axis.scale else size / length
        centres = cast(paddle.arange(0, axis.length, 1, paddle.int64), paddle.float32) + 0.5 * exact
        input = _C_ops.gather(input, cast(paddle.minimum(centres * step, size - 1), paddle.int64), dim)
    return input


def _nearest(input: Tensor, axes: list[Axis], exact: bool) -> Tensor:
    if any(is_open(axis.size, axis.length) for axis in axes):
        return _nearest_for_open_sizes(input, axes, exact)
    if len(axes) == 2 and not exact and axes[0].length + axes[1].length <= _SMALL_IMAGE:
        axes = [axis._replace(scale=None) if axis.length in (axis.size, 2 * axis.size) else axis for axis in axes]
    doubles = all(axis.length in (axis.size << power for power in range(6)) and not axis.scale for axis in axes)
    if doubles and len(axes) == 2 and is_large_float(input):
        return enlarged(input, *(axis.length // axis.size for axis in axes))
    if doubles and len(axes) > 1 and kind(input.dtype) == FLOATING:
        return _with_kernel(input, axes, "nearest")
    for dim, axis in reversed(list(enumerate(axes, 2))):
        input = paddle.index_select(input, paddle.to_tensor(nearest_positions(axis, exact)), dim)
    return input


def _resize_bytes(input: Tensor, axes: list[Axis], family: str, antialias: bool) -> Tensor:
    output = cast(input, paddle.float64)
    for axis in reversed(axes):
        if axis.size != axis.length:
            taps = (antialiased_taps if antialias else plain_taps)(axis, family, np.float64)
            sums = paddle.matmul(output, paddle.to_tensor(fixed_point_matrix(*taps, axis.size)))
            output = paddle.clip(paddle.floor(sums + 0.5), 0.0, 255.0)
        output = paddle.transpose(output, [0, 1, 3, 2])
    return cast(output, paddle.uint8)


def _resize(input: Tensor, axes: list[Axis], mode: str, antialias: bool) -> Tensor:
    family = _WEIGHTED[mode][0]
    if not antialias and not any(axis.scale for axis in axes) and is_open(*(axis.length for axis in axes)):
        # The program stops where several pixels would become one, for the reason below.
        guards = [min(at_least_one(max(axis.length - 1, 2 - axis.size)), 1) for axis in axes]
        return _with_kernel(input, [a._replace(length=a.length * one) for a, one in zip(axes, guards)], mode)
    # Paddle's kernels place a single sample at the first pixel, and have no float64 weights.
    if not antialias and input.dtype == paddle.float32 and all(axis.length > 1 and not axis.scale for axis in axes):
        return _with_kernel(input, axes, mode)
    real, output = np.float64 if input.dtype == paddle.float64 else np.float32, input
    for dim, axis in reversed(list(enumerate(axes, 2))):
        if axis.size == axis.length and (antialias or family == "linear"):
            continue
        positions, weights = (antialiased_taps if antialias else plain_taps)(axis, family, real)
        taps = paddle.index_select(output, paddle.to_tensor(positions.T.ravel()), dim)
        taps = paddle.reshape(taps, [0] * dim + [*positions.T.shape, *output.shape[dim + 1 :]])
        weights = weights.T.astype(real).reshape(*positions.T.shape, *[1] * (input.ndim - 1 - dim))
        output = paddle.sum(taps * paddle.to_tensor(weights), dim)
    return input.clone() if output is input else output


def _check_mode(input: Tensor, mode: str, align_corners: bool | None, antialias: bool) -> None:
    if mode not in _WEIGHTED and align_corners is not None:
        raise ValueError("align_corners needs one of these modes: " + " | ".join(_WEIGHTED))
    if antialias and (mode not in ("bilinear", "bicubic", "lanczos") or input.ndim != 4):
        raise ValueError("antialias=True needs a 4-d input and the mode bilinear, bicubic or lanczos")
    if input.ndim not in (3, 4, 5) or mode not in (*_WEIGHTED, "nearest", "nearest-exact", "area"):
        raise NotImplementedError(f"interpolate ({mode}) takes 3 to 5 dimensions, not {input.ndim}")
    if mode in _WEIGHTED and input.ndim != _WEIGHTED[mode][1] + 2:
        raise NotImplementedError(f"Got {input.ndim}D input, but {mode} mode needs {_WEIGHTED[mode][1] + 2}D input")
    if mode == "lanczos" and (align_corners or not antialias):
        raise ValueError("Lanczos mode requires antialias=True and does not support align_corners=True")


@operation
def interpolate(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: Scales = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    axes = _axes(input, size, scale_factor, recompute_scale_factor, bool(align_corners))
    _check_mode(input, mode, align_corners, antialias)
    counts = [axis.length for axis in axes]
    if mode == "area":
        return (adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d)[len(axes) - 1](input, counts)
    if min(counts) <= 0 or 0 in input.shape[1:]:
        raise RuntimeError(f"cannot interpolate from {input.shape[1:]} to {counts}: a size is not positive")
    if input.dtype is not paddle.uint8:
        check_floating(input, f"upsample_{mode}")
    if is_empty(input):
        return empty_result([*input.shape[:2], *counts], input.dtype, input)
    if mode not in _WEIGHTED:
        selectable = cast(input, paddle.int32) if input.dtype is paddle.uint8 else input
        return cast(_nearest(selectable, axes, mode == "nearest-exact"), input.dtype)
    if input.dtype is paddle.uint8 and len(axes) == 2:
        return _resize_bytes(input, axes, _WEIGHTED[mode][0], antialias)
    check_floating(input, f"upsample_{mode}")
    return cast(_resize(widened(input), axes, mode, antialias), input.dtype)


def upsample(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: Scales = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    warnings.warn("`nn.functional.upsample` is deprecated; its new name is interpolate", stacklevel=2)
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: Sizes | None = None, scale_factor: Scales = None) -> Tensor:
    return upsample(input, size, scale_factor)


def upsample_bilinear(input: Tensor, size: Sizes | None = None, scale_factor: Scales = None) -> Tensor:
    return upsample(input, size, scale_factor, "bilinear", True)
