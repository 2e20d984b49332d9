"""Largest and smallest elements, and where they are."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import _C_ops

from ..._core.aliases import native_detach
from ..._core.dims import Dims, wrap_dim
from ..._core.dtypes import COMPLEX, FLOATING, DType, Tensor, cast, is_tensor, kind
from ..._core.kernel_traits import max_reaches_infinity
from ..._core.registry import op
from ..._core.results import ValuesIndices
from ..._core.second_order import fused_kernel, is_recording
from ..._core.values import is_moderate, is_on_card, is_readable, may_have_nan
from ..._cpu.arrays import array_of, is_large, tensor_of
from ..elementwise.operands import Formula, is_wide_float, select, working_dtype
from ..elementwise.selection import maximum, minimum
from .axes import axes_of, reduce_nothing


def _ordered(input: Tensor) -> Tensor:
    if is_wide_float(input):
        return input
    if kind(input.dtype) == COMPLEX:
        raise RuntimeError("complex numbers have no largest or smallest element")
    return cast(input, working_dtype(input.dtype))


def _of_nothing(input: Tensor, dim: Dims, keepdim: bool, dtype: DType) -> Tensor:
    axes = axes_of(input, dim)
    if dim is None or dim == () or dim == []:
        error = IndexError if dtype is paddle.int64 and dtype is not input.dtype else RuntimeError
        raise error("an empty tensor has no extreme value; pass a dim that is not empty")
    for axis in axes:
        if not input.shape[axis]:
            raise IndexError(f"dimension {axis} is empty, so it has no extreme value")
    return reduce_nothing(input, axes, keepdim, 0, dtype)


def _with_quick_gradient(kernel: Formula, x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    """Ties share the gradient. Paddle's kernel for that takes hundreds of times as long as torch's."""

    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        extremes = kernel(native_detach(x), axes, True)
        ties = array_of(x) == array_of(extremes)
        counts = tensor_of(np.count_nonzero(ties, tuple(axes), keepdims=True).astype(array_of(x).dtype), x.dtype)
        shares = _C_ops.divide(_C_ops.reshape(grad, extremes.shape), counts)
        return select(tensor_of(ties, paddle.bool), shares, 0)

    return fused_kernel(lambda x: kernel(x, axes, keepdim), gradient, x, grad_kernel=gradient, reads=(True,))


def _value(kernel: Formula, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    if 0 in input.shape:
        return _of_nothing(input, dim, keepdim, input.dtype)
    x = _ordered(input)
    if is_recording(x) and is_large(x) and is_moderate(x):
        return cast(_with_quick_gradient(kernel, x, axes_of(input, dim), keepdim), input.dtype)
    result = kernel(x, axes := [] if dim is None else axes_of(input, dim), keepdim)
    if is_on_card(x) and kind(x.dtype) == FLOATING and not max_reaches_infinity(x):  # CUDA's starts at a finite end
        is_beyond, end = (x <= -math.inf, -math.inf) if kernel is _C_ops.max else (x >= math.inf, math.inf)
        result = select(_C_ops.all(is_beyond, axes, keepdim), end, result)
    return result if x is input else cast(result, input.dtype)


def _position(kernel: Formula, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    shape = input.shape
    if 0 in shape:
        return _of_nothing(input, dim, keepdim, paddle.int64)
    x = _ordered(input if input.stop_gradient else input.detach())
    axis = 0 if dim is None else wrap_dim(dim, len(shape))
    if not shape:
        return paddle.zeros([], paddle.int64)
    if dim is None:
        return paddle.reshape(_position(kernel, paddle.flatten(x), 0, False), [1] * len(shape) if keepdim else [])
    if len(shape) > 6:  # the kernel's limit
        index = _position(kernel, paddle.reshape(x, [math.prod(shape[:axis]), shape[axis], -1]), 1, False)
        return paddle.reshape(index, [*shape[:axis], *[1] * keepdim, *shape[axis + 1 :]])
    index = kernel(x, axis, keepdim)
    if may_have_nan(x):  # the first NaN wins; Paddle passes over them
        is_nan = paddle.isnan(x)
        first = paddle.argmax(cast(is_nan, paddle.int32), axis, keepdim)
        index = select(_C_ops.any(is_nan, [axis], keepdim), first, index)
    return index


def _with_position(kernel: Formula, input: Tensor, dim: int, keepdim: bool) -> ValuesIndices:
    index = _position(kernel, input, dim, True)
    shape = input.shape
    if 0 in shape:
        return ValuesIndices(*(_of_nothing(input, dim, keepdim, dtype) for dtype in (input.dtype, paddle.int64)))
    if not shape:
        return ValuesIndices(_C_ops.assign(input), index)
    axes = [wrap_dim(dim, len(shape))]
    values = _C_ops.take_along_axis(_ordered(input), index, axes[0])
    if not keepdim:
        values, index = _C_ops.squeeze(values, axes), _C_ops.squeeze(index, axes)
    return ValuesIndices(cast(values, input.dtype), index)


def _shared_by_ties(kernel: Formula, input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    """No element equals a result of NaN, so torch divides its gradient by zero. So does Paddle on a card."""
    result = _value(kernel, input, dim, keepdim)
    if not (is_recording(result) and is_readable(result) and is_wide_float(result) and may_have_nan(result)):
        return result
    found = _value(kernel, native_detach(input), dim, True)
    return _value(kernel, input * select(paddle.isnan(found), found, 1), dim, keepdim)


@op()
def amax(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return _shared_by_ties(_C_ops.max, input, dim, keepdim)


@op()
def amin(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return _shared_by_ties(_C_ops.min, input, dim, keepdim)


@op()
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(paddle.argmax, input, dim, keepdim)


@op()
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(paddle.argmin, input, dim, keepdim)


@op(name="max")
def largest(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    if other is None and dim is None:
        return _value(_C_ops.max, input, None, False)
    if other is None and not is_tensor(dim):
        return _with_position(paddle.argmax, input, dim, keepdim)
    return maximum(input, dim if other is None else other)


@op(name="min")
def smallest(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    if other is None and dim is None:
        return _value(_C_ops.min, input, None, False)
    if other is None and not is_tensor(dim):
        return _with_position(paddle.argmin, input, dim, keepdim)
    return minimum(input, dim if other is None else other)


class MinMax(NamedTuple):
    min: Tensor
    max: Tensor


@op()
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> MinMax:
    return MinMax(amin(input, dim, keepdim), amax(input, dim, keepdim))
