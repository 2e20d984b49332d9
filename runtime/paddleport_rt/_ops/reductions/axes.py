"""What reductions share: their dimensions, and the shapes of their results."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from ..._core.dims import Dims, empty_result, reduction_dims
from ..._core.dtypes import FLOATING, DType, Tensor, kind
from ..._core.factories import shape_of


def axes_of(input: Tensor, dim: Dims) -> list[int]:
    ndim = len(input.shape)
    if type(dim) is int and -ndim <= dim < ndim:
        return [dim % ndim]
    return list(range(ndim)) if dim is None else reduction_dims(dim, ndim)


def count_of(input: Tensor, axes: Sequence[int]) -> Any:
    """How many elements go into each result."""
    shape = shape_of(input)
    return math.prod([shape[axis] for axis in axes])


def reduce_nothing(input: Tensor, axes: Sequence[int], keepdim: bool, value: Any, dtype: DType) -> Tensor:
    """The result for an input without elements."""
    shape = [1 if axis in axes else size for axis, size in enumerate(input.shape) if keepdim or axis not in axes]
    constant = paddle.full(shape, value, dtype)
    return constant + empty_result([], dtype, input) if kind(dtype) >= FLOATING else constant


def accumulator_dtype(input: Tensor, dtype: DType | None) -> DType:
    """Sums and products of integers are int64."""
    if dtype is not None:
        return dtype
    return input.dtype if kind(input.dtype) >= FLOATING else paddle.int64


def part(input: Tensor, dim: int, start: int, stop: int = 2**62) -> Tensor:
    return paddle.slice(input, [dim], [start], [stop])
