"""Moving elements between channels and space."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import paddle
from paddle import _C_ops

from ..._core.adjoints import with_adjoint
from ..._core.dims import as_int, empty_result, is_empty
from ..._core.dtypes import BOOL, INTEGER, Tensor, cast, kind
from ..._core.kernels import by_parts
from ..._core.registry import operation
from ..._core.second_order import linear_kernel
from ._shared import Sizes, is_unbatched, per_axis


def _blocks(
    sizes: Sequence[int], kernel_size: Sizes, dilation: Sizes, padding: Sizes, stride: Sizes
) -> tuple[list[list[int]], int]:
    """The settings in the order of Paddle's kernels, and the number of blocks."""
    kernel, steps = per_axis(kernel_size, 2, "kernel_size"), per_axis(stride, 2, "stride")
    pads, gaps = per_axis(padding, 2, "padding"), per_axis(dilation, 2, "dilation")
    if min(*kernel, *steps, *gaps) <= 0 or min(pads) < 0:
        raise RuntimeError("kernel size, stride and dilation should be greater than zero, and padding non-negative")
    counts = [
        (size + 2 * pad - gap * (taps - 1) - 1) // step + 1
        for size, taps, step, pad, gap in zip(sizes, kernel, steps, pads, gaps)
    ]
    if min(counts) <= 0:
        raise RuntimeError(f"Given spatial size {list(sizes)}, the array of sliding blocks {counts} is too small")
    return [kernel, steps, pads * 2, gaps], math.prod(counts)


def _run(kernel: Callable[[Tensor], Tensor], input: Tensor, unbatched: bool, shape: list[int]) -> Tensor:
    if kind(input.dtype) == INTEGER:
        raise NotImplementedError(f'"im2col" and "col2im" not implemented for {input.dtype}')
    if is_empty(input):
        return empty_result([input.shape[0], *shape], input.dtype, input)
    batch = paddle.unsqueeze(input, 0) if unbatched else input
    if kind(input.dtype) == BOOL:
        batch = cast(batch, paddle.float32)
    output = cast(by_parts(lambda part: linear_kernel(kernel, part), batch), input.dtype)
    return paddle.squeeze(output, 0) if unbatched else output


@operation
def unfold(input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1) -> Tensor:
    unbatched = is_unbatched(input, 2, "unfold")
    if 0 in input.shape[-3:]:
        raise RuntimeError(f"unfold: Expected non-zero sizes for non-batch dimensions, but got {list(input.shape)}")
    settings, count = _blocks(input.shape[-2:], kernel_size, dilation, padding, stride)
    shape = [input.shape[-3] * math.prod(settings[0]), count]
    return _run(lambda x: _C_ops.unfold(x, *settings), input, unbatched, shape)


@operation
def fold(
    input: Tensor, output_size: Sizes, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    unbatched, sizes = is_unbatched(input, 1, "fold"), per_axis(output_size, 2, "output_size")
    settings, count = _blocks(sizes, kernel_size, dilation, padding, stride)
    channels, rest = divmod(input.shape[-2], math.prod(settings[0]))
    if rest or not channels or input.shape[-1] != count:
        raise RuntimeError(f"fold: expected {count} blocks of kernel_size {settings[0]}, but got {list(input.shape)}")
    return _run(lambda x: _C_ops.fold(x, sizes, *settings), input, unbatched, [channels, *sizes])


def _rearranged(input: Tensor, split: list[int], order: list[int], shape: list[int]) -> Tensor:
    if is_empty(input):
        return empty_result(shape, input.dtype, input)
    # A copy, since the reshape is a view when the order changes nothing.
    return paddle.reshape(paddle.transpose(paddle.reshape(input, [-1, *split]), order).clone(), shape)


def _shuffle_factor(input: Tensor, factor: int, name: str) -> int:
    if input.ndim < 3 or factor <= 0:
        raise RuntimeError(f"{name} expects at least 3 dimensions and a positive factor, got {input.ndim} and {factor}")
    return as_int(factor)


@with_adjoint(lambda x, result, grad, factor: pixel_unshuffle(grad, factor))
def _shuffled(x: Tensor, factor: int) -> Tensor:
    return _C_ops.pixel_shuffle(x, factor, "NCHW")


@operation
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    factor = _shuffle_factor(input, upscale_factor, "pixel_shuffle")
    *batch, channels, height, width = input.shape
    if channels % factor**2:
        raise RuntimeError(f"pixel_shuffle expects its input's channels ({channels}) to be divisible by {factor**2}")
    if len(batch) == 1 and input.dtype is paddle.float32 and isinstance(input, Tensor) and not is_empty(input):
        return _shuffled(input, factor=factor)
    shape = [*batch, channels // factor**2, height * factor, width * factor]
    return _rearranged(input, [factor, factor, height, width], [0, 3, 1, 4, 2], shape)


@operation
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    factor = _shuffle_factor(input, downscale_factor, "pixel_unshuffle")
    *batch, channels, height, width = input.shape
    if height % factor or width % factor:
        raise RuntimeError(f"pixel_unshuffle expects height {height} and width {width} to be divisible by {factor}")
    height, width = height // factor, width // factor
    shape = [*batch, channels * factor**2, height, width]
    return _rearranged(input, [height, factor, width, factor], [0, 2, 4, 1, 3], shape)


@operation
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    groups = _shuffle_factor(input, groups, "channel_shuffle")
    shape = list(input.shape)
    if shape[1] % groups:
        raise RuntimeError(f"{groups} groups do not divide {shape[1]} channels")
    return _rearranged(input, [groups, shape[1] // groups, math.prod(shape[2:])], [0, 2, 1, 3], shape)


native_channel_shuffle = channel_shuffle
