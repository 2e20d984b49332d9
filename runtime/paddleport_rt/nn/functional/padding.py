"""Padding, and cropping by negative amounts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from ..._core.dims import as_ints, empty_result, is_empty, is_open, surely
from ..._core.dtypes import COMPLEX, FLOATING, Tensor, is_tensor, kind
from ..._core.flat_gradients import with_flat_gradient
from ..._core.promotion import as_dtype
from ..._core.registry import operation
from ._shared import widened_by_cpu_autocast

Margins = Sequence[tuple[int, int]]  # before and after, for the last dimensions in their order


def _padded_shape(input: Tensor, margins: Margins) -> list[int]:
    shape = list(input.shape)
    for axis, (before, after) in enumerate(margins, input.ndim - len(margins)):
        shape[axis] += before + after
        if shape[axis] < 0:
            raise RuntimeError(f"The padding {before} and {after} of dimension {axis} gives a negative output size")
    return shape


def _crop(input: Tensor, margins: Margins) -> tuple[Tensor, Margins]:
    """Apply the negative margins, and return the rest."""
    for axis, (before, after) in enumerate(margins, input.ndim - len(margins)):
        if before < 0 or after < 0 or is_open(before, after):
            start, end = max(-before, 0), input.shape[axis] + min(after, 0)
            if surely(start > end):
                raise RuntimeError(f"The padding {before} and {after} crops more than dimension {axis} holds")
            input = paddle.slice(input, [axis], [start], [end])
    return input, [(max(before, 0), max(after, 0)) for before, after in margins]


def pad_constant(input: Tensor, margins: Margins, value: Any = 0) -> Tensor:
    shape = _padded_shape(input, margins)
    input, margins = _crop(input, margins)
    if is_empty(input):
        return empty_result(shape, input.dtype, input) + as_dtype(value, input.dtype)
    if not any(map(any, margins)):
        return input.clone()
    first = input.ndim - len(margins)
    exact = kind(input.dtype) == FLOATING or (value == 0 and kind(input.dtype) != COMPLEX)
    if exact and input.ndim <= 6 and not is_open(*sum(margins, ())):
        return _C_ops.pad(input, [0, 0] * first + [side for sides in margins for side in sides], float(value))
    filler = as_dtype(value, input.dtype)
    for axis, sides in enumerate(margins, first):
        shapes = [[*input.shape[:axis], side, *input.shape[axis + 1 :]] for side in sides if side]
        parts = [
            paddle.zeros(shape, input.dtype) + filler if is_open(*sides) else paddle.expand(filler, shape)
            for shape in shapes
        ]
        parts.insert(1 if sides[0] else 0, input)
        input = paddle.concat(parts, axis)
    return input


def _sources(size: int, before: int, after: int, mode: str) -> Any:
    """For each position of a padded axis, the position it is copied from."""
    positions = np.arange(-before, size + after)
    if mode == "replicate":
        return positions.clip(0, size - 1)
    return positions % size if mode == "circular" else size - 1 - abs(size - 1 - abs(positions))


def _pad_from_input(input: Tensor, margins: Margins, mode: str) -> Tensor:
    axes, first = len(margins), input.ndim - len(margins)
    if axes not in (1, 2, 3) or first not in (1, 2):
        raise NotImplementedError(f"this mode cannot pad {axes} of a tensor's {input.ndim} dimensions")
    shape = _padded_shape(input, margins)
    if 0 in input.shape[first - 1 :] or (not any(shape[first:]) and mode != "circular"):
        raise RuntimeError(f"Cannot pad input of size {list(input.shape)} to {shape} in mode '{mode}'")
    for size, sides in zip(input.shape[first:], margins):
        if mode == "reflect" and surely(max(sides) >= size):
            raise RuntimeError(
                f"cannot reflect {sides} elements of shape {list(input.shape)}: each must be below its size"
            )
        if mode == "circular" and surely(max(sides) > size):
            raise RuntimeError("circular padding cannot be longer than the dimension that it repeats")
    if 0 in shape:
        return empty_result(shape, input.dtype, input)
    if mode == "circular":
        input, margins = _crop(input, margins)
    if min(map(min, margins)) >= 0 and kind(input.dtype) == FLOATING:
        added = list(range(5 - input.ndim)) if first == 1 else list(range(2, 7 - input.ndim))
        widths = [side for pair in reversed(margins) for side in pair] + [0, 0] * (3 - axes)
        output = _C_ops.pad3d(paddle.unsqueeze(input, added) if added else input, widths, mode, 0.0, "NCDHW")
        return paddle.squeeze(output, added) if added else output
    for axis, (before, after) in enumerate(margins, first):
        input = paddle.index_select(input, paddle.to_tensor(_sources(input.shape[axis], before, after, mode)), axis)
    return input


@operation
def pad(input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None) -> Tensor:
    amounts = as_ints(list(pad))
    if len(amounts) % 2:
        raise RuntimeError("Padding length must be divisible by 2")
    if len(amounts) > 2 * input.ndim:
        raise RuntimeError("pad lists more pairs than the tensor has dimensions")
    margins = list(zip(amounts[-2::-2], amounts[::-2]))
    if mode == "constant":
        return pad_constant(input, margins, value.item() if is_tensor(value) else value or 0)  # type: ignore[union-attr]
    if mode not in ("reflect", "replicate", "circular"):
        raise NotImplementedError(f"Unrecognised padding mode {mode}")
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    if mode == "replicate" or (mode == "reflect" and len(margins) < 3):
        input = widened_by_cpu_autocast(input)
    output = _pad_from_input(input, margins, mode)
    return output if mode == "circular" else with_flat_gradient(output)
