"""Where pooling windows lie, and the maximum over any table of windows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle

from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ._shared import Sizes, flatten, is_unbatched, per_axis


class Windows(NamedTuple):
    kernel: list[int]
    stride: list[int]
    padding: list[int]
    dilation: list[int]
    counts: list[int]
    overhang: list[int]  # how far ceil_mode's last window reaches past the padding

    def positions(self) -> list[Any]:
        """For each axis a table, window by tap, of positions; those in the padding lie outside the input."""
        return [
            np.arange(count)[:, None] * step - pad + np.arange(taps) * gap
            for taps, step, pad, gap, count in zip(self.kernel, self.stride, self.padding, self.dilation, self.counts)
        ]


def check_poolable(input: Tensor, axes: int, name: str) -> None:
    unbatched = is_unbatched(input, axes, name)
    if 0 in input.shape[0 if unbatched else 1 :]:
        raise RuntimeError(f"{name}: Expected non-zero sizes for non-batch dimensions, but got {list(input.shape)}")


def sliding_windows(
    input: Tensor, axes: int, kernel_size: Sizes, stride: Sizes | None, padding: Sizes, dilation: Sizes, ceil_mode: bool
) -> Windows:
    kernel = per_axis(kernel_size, axes, "kernel_size")
    unset = stride is None or (isinstance(stride, (list, tuple)) and not stride)
    steps = kernel if unset else per_axis(stride, axes, "stride")
    pads, gaps = per_axis(padding, axes, "padding"), per_axis(dilation, axes, "dilation")
    if min(*kernel, *steps, *gaps) <= 0:
        raise RuntimeError("kernel size, stride and dilation should be greater than zero")
    counts, overhang = [], []
    for size, taps, step, pad, gap in zip(input.shape[-axes:], kernel, steps, pads, gaps):
        if not 0 <= pad <= taps // 2:
            raise RuntimeError(f"padding {pad} is more than half of the window, which spans {taps}")
        room = size + 2 * pad - gap * (taps - 1) - 1
        count = (room + (step - 1 if ceil_mode else 0)) // step + 1
        # A window may not start in the padding.
        if ceil_mode and pad + step > taps and (count - 1) * step >= size + pad:
            count -= 1
        if count <= 0:
            raise RuntimeError(f"Given input size: {list(input.shape)} and kernel {kernel}. Output size is too small")
        counts.append(count)
        overhang.append(max((count - 1) * step - room, 0) if ceil_mode else 0)
    return Windows(kernel, steps, pads, gaps, counts, overhang)


def as_planes(input: Tensor, axes: int) -> tuple[Tensor, list[int]]:
    """The batched 4-d or 5-d form that Paddle's kernels take, and the dimensions that were added."""
    added = [0] * (input.ndim == axes + 1) + [2] * (axes == 1)
    return (paddle.unsqueeze(input, added) if added else input), added


def from_planes(output: Tensor, added: list[int]) -> Tensor:
    return paddle.squeeze(output, added) if added else output


def flat_table(positions: Sequence[Any], sizes: Sequence[int]) -> Any:
    """Tables for each axis, joined into one of flat positions, window by tap; -1 marks padding."""
    table = np.zeros((1, 1), np.int64)
    for along, size in zip(positions, sizes):
        outer, inner = table[:, None, :, None], along[None, :, None, :]
        joined = np.where((outer < 0) | (inner < 0) | (inner >= size), -1, outer * size + inner)
        table = joined.reshape(joined.shape[0] * joined.shape[1], -1)
    return table


def take_maxima(flat: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
    """Values and positions for planes (P, S) and a table (P or 1, W, T). The first maximum wins, or the last NaN."""
    planes, (_, windows, taps) = flat.shape[0], table.shape
    table = paddle.expand(table, [planes, windows, taps])
    comparable = flat.detach() if flat.dtype == paddle.int64 else cast(flat.detach(), paddle.float64)
    values = paddle.reshape(paddle.take_along_axis(comparable, flatten(table, 1), 1, False), table.shape)
    best = paddle.argmax(values, 2, keepdim=True)
    if kind(flat.dtype) == FLOATING:
        last_nan = paddle.max(cast(paddle.isnan(values), paddle.int64) * paddle.arange(1, taps + 1), 2, keepdim=True)
        best = paddle.where(last_nan > 0, last_nan - 1, best)
    indices = paddle.squeeze(paddle.take_along_axis(table, best, 2, False), 2)
    return paddle.take_along_axis(flat, indices, 1, False), indices


def max_over_positions(input: Tensor, positions: Sequence[Any]) -> tuple[Tensor, Tensor]:
    axes = len(positions)
    sizes, shape = input.shape[-axes:], [*input.shape[:-axes], *map(len, positions)]
    table = flat_table(positions, sizes)
    first = np.take_along_axis(table, (table >= 0).argmax(1)[:, None], 1)
    filled = paddle.to_tensor(np.where(table < 0, first, table).clip(0)[None])
    values, indices = take_maxima(paddle.reshape(input, [-1, math.prod(sizes)]), filled)
    if (first < 0).any():  # dilation can step over the whole input
        lowest = -math.inf if kind(input.dtype) == FLOATING else paddle.iinfo(input.dtype).min
        values = paddle.where(paddle.to_tensor(first[:, 0] < 0), paddle.full([], lowest, input.dtype), values)
    return paddle.reshape(values, shape), paddle.reshape(indices, shape)
