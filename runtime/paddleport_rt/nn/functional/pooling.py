"""Pooling over sliding windows, and unpooling."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from ... import _functions as ops
from ..._core.dims import as_ints, empty_result, is_empty, is_open
from ..._core.dtypes import FLOATING, INTEGER, Tensor, cast, kind
from ..._core.registry import operation
from ..._core.scattering import take_along
from ..._core.second_order import fused_kernel, linear_kernel
from ..._core.values import is_on_card
from ..._core.zero_gradients import is_all_finite
from ..._ops.integer_products import exact_sums
from ._shared import Sizes, fill_where, flatten, is_unbatched, named, per_axis, widened, widened_by_cpu_autocast
from ._windows import Windows, as_planes, check_poolable, from_planes, max_over_positions, sliding_windows
from .padding import pad_constant


def suits_max_kernel(input: Tensor) -> bool:
    """Paddle's kernel skips NaN and -inf, and then leaves an index that points outside the input."""
    if is_on_card(input):
        return kind(input.dtype) == FLOATING
    return input.dtype in (paddle.float32, paddle.float64) and is_all_finite(input)


def _in_same_order(planes: Tensor) -> Tensor:
    """Values for which the kernel chooses as torch does for these: none is -inf, and NaN is the largest."""
    halved = _C_ops.clip(widened(planes.detach()) * 0.5, -3e38, 3e38)
    return fill_where(paddle.isnan(planes), math.inf, halved)


def max_kernel(
    input: Tensor, axes: int, kernel: list[int], stride: list[int], padding: list[int], adaptive: bool, ceil_mode: bool
) -> tuple[Tensor, Tensor]:
    """Values, and int32 indices in the shape of `as_planes`."""
    planes, added = as_planes(input, axes)
    if axes == 1:
        kernel, stride, padding = [1, *kernel], [1, *stride], [0, *padding]
    settings = (kernel, stride, padding, False, adaptive, ceil_mode)
    name = f"max_pool{len(kernel)}d_with_index"
    if is_on_card(input):  # looking for NaN would wait for the card
        _, places = getattr(_C_ops, name)(_in_same_order(planes), *settings)
        values = take_along(flatten(planes, 2), 2, cast(flatten(places, 2), paddle.int64))
        return from_planes(_C_ops.reshape(values, places.shape), added), from_planes(places, added)
    found: list[Tensor] = []

    def forward(x: Tensor) -> Tensor:
        output, *found[:] = getattr(_C_ops, name)(x, *settings)
        return output

    def grad_kernel(grad: Tensor, x: Tensor) -> Tensor:
        return getattr(_C_ops, f"{name}_grad")(x, found[0], grad, *settings)

    def formula(grad: Tensor, x: Tensor) -> Tensor:
        starts = paddle.arange(x.shape[0] * x.shape[1]) * math.prod(x.shape[2:])
        indices = cast(paddle.reshape(found[0], [len(starts), -1]), paddle.int64) + paddle.unsqueeze(starts, 1)
        zeros = paddle.zeros([math.prod(x.shape)], x.dtype)
        return paddle.reshape(paddle.index_add(zeros, flatten(indices), 0, flatten(grad)), x.shape)

    output = fused_kernel(forward, formula, planes, grad_kernel=grad_kernel)
    return from_planes(output, added), from_planes(found[0], added)


def _spans_open_sizes(input: Tensor, axes: int, kernel_size: Sizes, padding: Sizes) -> bool:
    """As in `max_pool1d(x, x.size(2))`. Paddle's kernels take only a fixed window."""
    if paddle.in_dynamic_mode() or not is_open(*(kernel := per_axis(kernel_size, axes, "kernel_size"))):
        return False
    pairs = zip(kernel, input.shape[-axes:])
    return padding == 0 and all(taps is size if is_open(size) else taps == size for taps, size in pairs)


def _max_pool(axes: int, with_indices: bool) -> Callable[..., Any]:
    def max_pool(
        input: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        check_poolable(input, axes, f"max_pool{axes}d")
        if axes == 3 and not (return_indices or with_indices):
            input = widened_by_cpu_autocast(input)
        if (
            _spans_open_sizes(input, axes, kernel_size, padding)
            and dilation == 1
            and not (return_indices or with_indices)
        ):
            return paddle.amax(input, list(range(-axes, 0)), keepdim=True)
        windows = sliding_windows(input, axes, kernel_size, stride, padding, dilation, ceil_mode)
        if is_empty(input):
            values = empty_result([*input.shape[:-axes], *windows.counts], input.dtype, input)
            indices = paddle.zeros(values.shape, paddle.int64)
        elif _kernel_counts_agree(input, windows) and suits_max_kernel(input):
            values, indices = max_kernel(input, axes, *windows[:3], False, any(windows.overhang))
        else:
            values, indices = max_over_positions(input, windows.positions())
        return (values, cast(indices, paddle.int64)) if return_indices or with_indices else values

    return operation(named(max_pool, f"max_pool{axes}d{'_with_indices' * with_indices}"))


def _kernel_counts_agree(input: Tensor, windows: Windows) -> bool:
    """Paddle's kernel has no dilation, and its ceil_mode keeps a window that starts in the padding."""
    if max(windows.dilation) > 1:
        return False
    return not any(windows.overhang) or all(
        pad + step <= taps
        if is_open(size)
        else count == -((taps - size - 2 * pad) // step) + 1 and taps <= size + 2 * pad
        for size, taps, step, pad, count in zip(input.shape[-len(windows.kernel) :], *windows[:3], windows.counts)
    )


def average_kernel(
    input: Tensor, axes: int, kernel: list[int], stride: list[int], padding: list[int], exclusive: bool, adaptive: bool
) -> Tensor:
    planes, added = as_planes(input, axes)
    if axes == 1:
        kernel, stride, padding = [1, *kernel], [1, *stride], [0, *padding]
    before, after = (kernel, stride, padding, False, exclusive), ("avg", False, adaptive, "EXPLICIT")
    if axes == 3:
        return from_planes(linear_kernel(lambda x: _C_ops.pool3d(x, *before, "NCDHW", *after), planes), added)
    return from_planes(linear_kernel(lambda x: _C_ops.pool2d(x, *before, "NCHW", *after), planes), added)


def _divisors(windows: Windows, sizes: Sequence[int], count_include_pad: bool) -> Any:
    counted = [
        ((along >= -margin) & (along < size + margin)).sum(1)
        for along, size, margin in zip(windows.positions(), sizes, np.multiply(windows.padding, count_include_pad))
    ]
    return functools.reduce(np.multiply.outer, counted)


def _avg_pool(axes: int) -> Callable[..., Tensor]:
    def avg_pool(
        input: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Tensor:
        check_poolable(input, axes, f"avg_pool{axes}d")
        if axes == 3:
            input = widened_by_cpu_autocast(input)
        if divisor_override == 0:
            raise RuntimeError("divisor must be not zero")
        if _spans_open_sizes(input, axes, kernel_size, padding) and not divisor_override:
            return paddle.mean(input, list(range(-axes, 0)), keepdim=True)
        windows = sliding_windows(input, axes, kernel_size, stride, padding, 1, ceil_mode)
        if is_empty(input):
            return empty_result([*input.shape[:-axes], *windows.counts], input.dtype, input)
        integral = kind(input.dtype) == INTEGER
        if not integral and kind(input.dtype) != FLOATING:
            raise NotImplementedError(f'"avg_pool{axes}d" not implemented for {input.dtype}')
        if not (integral or divisor_override or any(windows.overhang)):
            return average_kernel(input, axes, *windows[:3], not count_include_pad, False)
        margins = [(pad, pad + more) for pad, more in zip(windows.padding, windows.overhang)]

        def sums(x: Tensor) -> Tensor:
            means = average_kernel(pad_constant(x, margins), axes, *windows[:2], [0] * axes, True, False)
            return means * math.prod(windows.kernel)

        divisors = divisor_override or _divisors(windows, input.shape[-axes:], bool(count_include_pad))
        if not integral:
            return sums(input) / paddle.to_tensor(divisors, input.dtype)
        means = ops.div(exact_sums(sums, input), paddle.to_tensor(divisors, paddle.int64), rounding_mode="trunc")
        return cast(means, input.dtype)

    return operation(named(avg_pool, f"avg_pool{axes}d"))


def _lp_pool(axes: int, avg_pool: Callable[..., Tensor], max_pool: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def lp_pool(
        input: Tensor, norm_type: float, kernel_size: Sizes, stride: Sizes | None = None, ceil_mode: bool = False
    ) -> Tensor:
        if norm_type == 0:
            raise ValueError("norm_type must be a non-zero value")
        if math.isinf(norm_type):
            sign = math.copysign(1, norm_type)
            return max_pool(paddle.abs(input) * sign, kernel_size, stride, ceil_mode=ceil_mode) * sign
        means = avg_pool(ops.pow(input, norm_type), kernel_size, stride, 0, ceil_mode)
        sums = paddle.where(means == 0, means.detach(), means) * math.prod(per_axis(kernel_size, axes, "kernel_size"))
        return ops.pow(sums, 1.0 / norm_type)

    return operation(named(lp_pool, f"lp_pool{axes}d"))


def _unpooled_sizes(
    input: Tensor,
    axes: int,
    kernel_size: Sizes,
    stride: Sizes | None,
    padding: Sizes,
    output_size: Sequence[int] | None,
) -> list[int]:
    kernel, pads = per_axis(kernel_size, axes, "kernel_size"), per_axis(padding, axes, "padding")
    steps = kernel if stride is None else per_axis(stride, axes, "stride")
    usual = [
        (size - 1) * step + taps - 2 * pad for size, step, taps, pad in zip(input.shape[-axes:], steps, kernel, pads)
    ]
    if output_size is None:
        return usual
    sizes = as_ints(output_size)
    if len(sizes) not in (axes, axes + 2):
        raise ValueError(f"output_size {sizes} needs {axes} entries, or {axes + 2} with the batch and channels")
    if any(abs(size - expected) >= step for size, expected, step in zip(sizes[-axes:], usual, steps)):
        raise ValueError(f'invalid output_size "{sizes}": it must be less than a stride away from {usual}')
    return sizes[-axes:]


def _max_unpool(axes: int) -> Callable[..., Tensor]:
    def max_unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        output_size: Sequence[int] | None = None,
    ) -> Tensor:
        is_unbatched(input, axes, f"max_unpool{axes}d")
        input = widened_by_cpu_autocast(input)
        if indices.shape != input.shape or indices.dtype != paddle.int64:
            raise RuntimeError(f"Expected int64 indices of shape {input.shape}, got {indices.dtype} of {indices.shape}")
        sizes = _unpooled_sizes(input, axes, kernel_size, stride, padding, output_size)
        shape, area = [*input.shape[:-axes], *sizes], math.prod(sizes)
        if is_empty(input):
            return empty_result(shape, input.dtype, input)
        if paddle.in_dynamic_mode() and ((indices < 0) | (indices >= area)).any():
            raise RuntimeError(f"Found an invalid max index (output volumes are of size {sizes})")
        count = math.prod(input.shape[-axes:])
        places = paddle.reshape(indices, [-1, count])

        def scatter(x: Tensor) -> Tensor:
            return paddle.put_along_axis(paddle.zeros([x.shape[0], area], x.dtype), places, x, 1, broadcast=False)

        def gather(grad: Tensor, _: Tensor) -> Tensor:  # also for a value that a repeated index overwrote
            return paddle.take_along_axis(grad, places, 1, False)

        return paddle.reshape(
            fused_kernel(scatter, gather, paddle.reshape(input, [-1, count]), grad_kernel=gather), shape
        )

    return operation(named(max_unpool, f"max_unpool{axes}d"))


avg_pool1d, avg_pool2d, avg_pool3d = map(_avg_pool, (1, 2, 3))
max_pool1d, max_pool2d, max_pool3d = (_max_pool(axes, False) for axes in (1, 2, 3))
max_pool1d_with_indices, max_pool2d_with_indices, max_pool3d_with_indices = (_max_pool(n, True) for n in (1, 2, 3))
max_unpool1d, max_unpool2d, max_unpool3d = map(_max_unpool, (1, 2, 3))
lp_pool1d = _lp_pool(1, avg_pool1d, max_pool1d)
lp_pool2d = _lp_pool(2, avg_pool2d, max_pool2d)
lp_pool3d = _lp_pool(3, avg_pool3d, max_pool3d)
