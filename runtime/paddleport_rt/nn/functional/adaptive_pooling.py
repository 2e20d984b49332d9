"""Pooling to a given output size: adaptive and fractional."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle

from ... import _functions as ops
from ..._core.dims import empty_result, is_empty
from ..._core.dtypes import Tensor, cast
from ..._core.registry import operation
from ._shared import Sizes, check_floating, is_unbatched, named, per_axis, widened_by_cpu_autocast
from ._windows import check_poolable, max_over_positions, take_maxima
from .pooling import average_kernel, max_kernel, suits_max_kernel

OutputSize = int | Sequence[int | None]


def _check_rank(input: Tensor, axes: int, output_size: OutputSize, name: str) -> None:
    """torch reads a list of sizes against the input's before any kernel checks it."""
    if axes > 1 and isinstance(output_size, (list, tuple)) and input.ndim <= len(output_size) == axes:
        raise ValueError(f"{name} needs more than {axes} dimensions; the shape is {list(input.shape)}")


def _output_sizes(input: Tensor, axes: int, output_size: OutputSize, name: str) -> list[int]:
    given = input.shape[-axes:]
    if 0 in given:
        raise RuntimeError(f"{name}: only the batch may be empty, and the shape is {list(input.shape)}")
    if isinstance(output_size, (list, tuple)):
        if len(output_size) != axes:
            raise RuntimeError(f"{name}: output_size must have {axes} elements, but got {list(output_size)}")
        output_size = [kept if size is None else size for size, kept in zip(output_size, given)]
    sizes = per_axis(output_size, axes, "output_size")
    if min(sizes) < 0:
        raise RuntimeError(f"{name}: output_size {sizes} has a negative entry")
    return sizes


def _is_large_plane(input: Tensor, axes: int) -> bool:
    """Paddle's kernel adds its values one after another, and drifts."""
    return paddle.in_dynamic_mode() and math.prod(input.shape[-axes:]) > 2**14


def _adaptive_avg_pool(axes: int) -> Callable[..., Tensor]:
    name = f"adaptive_avg_pool{axes}d"

    def pool(input: Tensor, output_size: OutputSize) -> Tensor:
        _check_rank(input, axes, output_size, name)
        sizes = _output_sizes(input, axes, output_size, name)
        if axes == 3:
            input = widened_by_cpu_autocast(input)
        if axes > 1 and max(sizes) == 1 and (input.ndim > axes + 2 or _is_large_plane(input, axes)):
            return ops.mean(input, list(range(-axes, 0)), True)
        is_unbatched(input, axes, name)
        check_floating(input, name)
        if is_empty(input) or 0 in sizes:
            return empty_result([*input.shape[:-axes], *sizes], input.dtype, input)
        return average_kernel(input, axes, sizes, [1] * axes, [0] * axes, True, True)

    return operation(named(pool, name))


def _adaptive_positions(size: int, count: int) -> Any:
    starts, ends = np.arange(count) * size // count, -(-np.arange(1, count + 1) * size // count)
    positions = starts[:, None] + np.arange((ends - starts).max())
    return np.where(positions < ends[:, None], positions, -1)


def _adaptive_max_pool(axes: int, with_indices: bool) -> Callable[..., Any]:
    name = f"adaptive_max_pool{axes}d"

    def pool(input: Tensor, output_size: OutputSize, return_indices: bool = False) -> Any:
        _check_rank(input, axes, output_size, name)
        check_poolable(input, axes, name)
        check_floating(input, name)
        if axes == 3:
            input = widened_by_cpu_autocast(input)
        sizes = _output_sizes(input, axes, output_size, name)
        if is_empty(input) or 0 in sizes:
            values = empty_result([*input.shape[:-axes], *sizes], input.dtype, input)
            indices = paddle.zeros(values.shape, paddle.int64)
        elif suits_max_kernel(input):
            values, indices = max_kernel(input, axes, sizes, [1] * axes, [0] * axes, True, False)
        else:
            values, indices = max_over_positions(input, list(map(_adaptive_positions, input.shape[-axes:], sizes)))
        return (values, cast(indices, paddle.int64)) if return_indices or with_indices else values

    return operation(named(pool, name + "_with_indices" * with_indices))


def _fractional_positions(samples: Tensor, size: int, count: int, taps: int) -> Tensor:
    """Plane by window by tap: windows are evenly spread, shifted by each plane's sample, and the last is flush."""
    if count + taps - 1 > size:
        raise RuntimeError(f"fractional_max_pool: pool size {taps} too large relative to input size {size}")
    starts = paddle.full([samples.shape[0], 1], size - taps, paddle.int64)
    if count > 1:
        step = paddle.full([], size - taps, samples.dtype) / paddle.full([], count - 1, samples.dtype)
        shifted = cast((paddle.arange(count - 1, dtype=samples.dtype) + samples) * step, paddle.int64)
        starts = paddle.concat([shifted - cast(samples * step, paddle.int64), starts], 1)
    return paddle.clip(paddle.unsqueeze(starts, 2) + paddle.arange(taps), 0, size - 1)


def _fractional_max_pool(axes: int, with_indices: bool) -> Callable[..., Any]:
    name = f"fractional_max_pool{axes}d"

    def pool(
        input: Tensor,
        kernel_size: Sizes,
        output_size: Sizes | None = None,
        output_ratio: float | Sequence[float] | None = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> Any:
        check_poolable(input, axes, name)
        leading, sizes = input.shape[:-axes], input.shape[-axes:]
        if output_size is None:
            if output_ratio is None:
                raise ValueError(f"{name} needs output_size or output_ratio, and only one of them")
            output_size = [int(size * ratio) for size, ratio in zip(sizes, np.broadcast_to(output_ratio, axes))]
        counts, kernel = per_axis(output_size, axes, "output_size"), per_axis(kernel_size, axes, "kernel_size")
        if _random_samples is None:
            _random_samples = ops.rand([1, *leading][-2:] + [axes], dtype=input.dtype)
        input, _random_samples = map(widened_by_cpu_autocast, (input, _random_samples))
        if is_empty(input) or 0 in counts:
            values = empty_result([*leading, *counts], input.dtype, input)
            indices = paddle.zeros(values.shape, paddle.int64)
        else:
            planes = math.prod(leading)
            samples = paddle.reshape(_random_samples.detach(), [-1, axes])[:planes]
            table = paddle.zeros([planes, 1, 1], paddle.int64)
            # In two dimensions torch's first sample is for the width.
            for column, size, count, taps in zip((1, 0) if axes == 2 else range(3), sizes, counts, kernel):
                along = _fractional_positions(samples[:, column : column + 1], size, count, taps)
                joined = paddle.unsqueeze(table, [2, 4]) * size + paddle.unsqueeze(along, [1, 3])
                table = paddle.reshape(joined, [planes, table.shape[1] * count, -1])
            found = take_maxima(paddle.reshape(input, [planes, -1]), table)
            values, indices = (paddle.reshape(each, [*leading, *counts]) for each in found)
        return (values, indices) if return_indices or with_indices else values

    return operation(named(pool, name + "_with_indices" * with_indices))


adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d = map(_adaptive_avg_pool, (1, 2, 3))
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = (_adaptive_max_pool(n, False) for n in (1, 2, 3))
adaptive_max_pool1d_with_indices = _adaptive_max_pool(1, True)
adaptive_max_pool2d_with_indices = _adaptive_max_pool(2, True)
adaptive_max_pool3d_with_indices = _adaptive_max_pool(3, True)
fractional_max_pool2d, fractional_max_pool3d = (_fractional_max_pool(axes, False) for axes in (2, 3))
fractional_max_pool2d_with_indices, fractional_max_pool3d_with_indices = (_fractional_max_pool(n, True) for n in (2, 3))
