"""Sums of float32 over some dimensions, and the repetitions whose gradients they are.

A sum is a product with ones: Paddle's own takes 10 to 70 times as long.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from .._core.places import CPU
from .._core.second_order import is_recording, linear_map
from .arrays import LARGE, array_of, empty, in_host_memory, is_large_float
from .copies import dense

_RUN = 256  # values added one after another; more would let the rounding error show
_NARROW = 32  # columns, below which a product for each of many blocks is slower than Paddle's sum


@functools.cache
def _ones(count: int) -> Tensor:
    return _C_ops.full([count], 1.0, paddle.float32, CPU)


def _over_middle(x: Tensor, before: int, count: int, after: int) -> Tensor:
    if count > _RUN:
        if after == 1:  # NumPy adds in pairs
            result = empty([before])
            with np.errstate(all="ignore"):
                np.add.reduce(array_of(x).reshape(before, count), 1, out=array_of(result))
            return result
        x, (runs, rest) = _C_ops.reshape(x, [before, count, after]), divmod(count, _RUN)
        if rest:
            head, tail = (
                dense(_C_ops.slice(x, [1], [a], [b], [1], [])) for a, b in ((0, count - rest), (-rest, count))
            )
            return _C_ops.add(_over_middle(head, before, count - rest, after), _over_middle(tail, before, rest, after))
        return _over_middle(_over_middle(x, before, _RUN, runs * after), before, runs, after)
    if after == 1:
        result = _C_ops.matmul(_C_ops.reshape(x, [before, count]), _ones(count), False, False)
    elif before > 1 and after < _NARROW:
        result = _C_ops.sum(_C_ops.reshape(x, [before, count, after]), [1], None, False)
    else:
        result = _C_ops.matmul(_ones(count), _C_ops.reshape(x, [before, count, after]), False, False)
    return _C_ops.reshape(result, [before * after])


def _sum(x: Tensor, axes: Sequence[int], shape: Sequence[int]) -> Tensor:
    dims = [(axis in axes, size) for axis, size in enumerate(x.shape) if size > 1]
    groups = itertools.groupby(dims, lambda dim: dim[0])
    merged = [(is_summed, math.prod(size for _, size in group)) for is_summed, group in groups]
    result, after = dense(x), 1
    for at, (is_summed, size) in reversed(list(enumerate(merged))):
        if is_summed:
            result = _over_middle(result, math.prod(size for _, size in merged[:at]), size, after)
        else:
            after *= size
    return _C_ops.reshape(_C_ops.assign(x) if result is x else result, shape)


def _repeat(x: Tensor, kept: Sequence[int], shape: Sequence[int]) -> Tensor:
    return _C_ops.expand(_C_ops.reshape(x, kept), shape)


def suits(x: Tensor) -> bool:
    return is_large_float(x, 1 / 8)


def summed(x: Tensor, axes: Sequence[int], keepdim: bool) -> Tensor:
    """Paddle's `sum` over non-negative axes, of which there is at least one."""
    if not suits(x) or len(axes) == x.ndim:
        return _C_ops.sum(x, axes, None, keepdim)
    shape = x.shape
    kept = [1 if axis in axes else size for axis, size in enumerate(shape)]
    result = kept if keepdim else [size for axis, size in enumerate(shape) if axis not in axes]
    return linear_map(lambda x: _sum(x, axes, result), lambda grad: _repeat(grad, kept, shape), x)


def summed_to(x: Tensor, shape: Sequence[int]) -> Tensor:
    """The gradient of an operand of that shape which was broadcast."""
    extra = x.ndim - len(shape)
    axes = [axis for axis, size in enumerate(x.shape) if size > 1 and (axis < extra or shape[axis - extra] == 1)]
    return _C_ops.reshape(summed(x, axes, True) if axes else x, shape)


def enlarged(images: Tensor, down: int, across: int) -> Tensor:
    """Each pixel as a block of that many. The gradient is the sum over each block."""
    *planes, height, width = shape = images.shape
    blocks = [-1, down, width, across]

    def repeat(x: Tensor) -> Tensor:
        result, pixels = empty([*planes, height * down, width * across]), array_of(dense(x)).reshape(-1, 1, width)
        for column in range(across):
            array_of(result).reshape(blocks)[..., column] = pixels
        return result

    return linear_map(repeat, lambda grad: _sum(_C_ops.reshape(dense(grad), blocks), [1, 3], shape), images)


def expand(x: Tensor, sizes: Sequence[int]) -> Tensor:
    """Paddle's kernel, which is slow in half precision and has a slow sum for its gradient."""
    own = x.shape
    padded = [1] * (len(sizes) - len(own)) + list(own)
    shape = [old if new == -1 else new for old, new in zip(padded, sizes)]
    if math.prod(shape) >= LARGE and len(own) <= len(sizes) and min(shape) > 0 and in_host_memory(x):
        if x.dtype is paddle.float32 and is_recording(x):
            return linear_map(lambda x: _C_ops.expand(dense(x), sizes), lambda grad: summed_to(grad, own), x)
        if x.dtype is paddle.bfloat16 and not is_recording(x):
            np.copyto(array_of(result := empty(shape, x.dtype)), array_of(x))
            return result
    return _C_ops.expand(dense(x), sizes)
