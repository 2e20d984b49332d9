"""index_select, index_add and their relatives: one index for each slice along a dimension."""

from __future__ import annotations

from typing import Any

import paddle

from ..._core.dims import is_empty, surely, wrap_dim
from ..._core.dtypes import COMPLEX, Tensor, is_tensor, kind
from ..._core.factories import shape_of
from ..._core.promotion import as_dtype
from ..._core.registry import op
from ..._core.scattering import (
    add_along,
    along,
    assign_along,
    at_least_1d,
    check_indices,
    choose,
    count_along,
    expanded,
    on_any_dtype,
    reduce_along,
    take_slices,
)
from ..creation.constants import full


def _vector(index: Tensor) -> Tensor:
    if index.ndim > 1:
        raise IndexError(f"the index has {index.ndim} dimensions, and may have one at most")
    return at_least_1d(index)


def _shaped_as(input: Tensor, result: Tensor) -> Tensor:
    return result if input.ndim else paddle.reshape(result, [])


@op()
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    data, dim, index = at_least_1d(input), wrap_dim(dim, input.ndim), _vector(index)
    if not input.ndim and index.shape != [1]:
        raise RuntimeError(f"index_select takes one index for a 0-d tensor, not {index.shape[0]}")
    check_indices(index, data.shape[dim], dim, RuntimeError if dim == 1 or is_empty(data) else IndexError)
    return _shaped_as(input, take_slices(data, dim, index))


def _checked(index: Tensor, data: Tensor, dim: int, error: type[Exception], negative: bool = False) -> Tensor:
    """torch looks at no index where the slices are empty."""
    if is_empty(data) and data.shape[dim]:
        index = paddle.zeros_like(index)
    return check_indices(index, shape_of(data)[dim] if negative else data.shape[dim], dim, error, negative=negative)


def _operands(
    input: Tensor, dim: int, index: Tensor, source: Tensor, error: type[Exception] = IndexError, always: bool = False
) -> tuple[Tensor, int, Tensor, Tensor]:
    """The arguments, checked and with at least one dimension."""
    data, dim, index, source = at_least_1d(input), wrap_dim(dim, input.ndim), _vector(index), at_least_1d(source)
    if source.dtype != data.dtype:
        raise RuntimeError(f"self ({data.dtype}) and source ({source.dtype}) must have the same scalar type")
    expected = [*data.shape[:dim], index.shape[0], *data.shape[dim + 1 :]]
    if list(source.shape) != expected and -1 not in (*expected, *source.shape):
        raise RuntimeError(f"source must have one slice of self for each index: shape {expected}, not {source.shape}")
    checked = check_indices(index, data.shape[dim], dim, error) if always else _checked(index, data, dim, error)
    return data, dim, checked, source


def _as_scatter(data: Tensor, dim: int, index: Tensor, source: Tensor) -> tuple[Tensor, int, Tensor, Tensor]:
    return data, dim, expanded(along(index, dim, data.ndim) if index.shape[0] else index, shape_of(source)), source


@op()
def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Tensor:
    # torch's type of error depends on which of its kernels runs.
    outer = input.ndim > 1 and wrap_dim(dim, input.ndim) in (0, input.ndim - 1) and alpha == 1
    error = RuntimeError if outer and index.dtype == paddle.int64 else IndexError
    data, dim, index, source = _operands(input, dim, index, source, error)
    if alpha != 1:
        factor = full((), alpha, dtype=source.dtype)
        is_complex = kind(source.dtype) == COMPLEX
        source = source * factor if is_complex else on_any_dtype(paddle.multiply, source, factor)
    if data.ndim == 1 or is_empty(source):  # the kernel is slow for slices of one element
        return _shaped_as(input, add_along(*_as_scatter(data, dim, index, source)))
    return on_any_dtype(lambda old, new: paddle._C_ops.index_add(old, index, new, dim), data, source)


@op()
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    error = RuntimeError if is_empty(input) else IndexError
    return _shaped_as(input, assign_along(*_as_scatter(*_operands(input, dim, index, source, error))))


@op()
def index_reduce(
    input: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    if reduce not in ("prod", "mean", "amax", "amin"):
        raise RuntimeError(f"unknown reduction {reduce!r}; index_reduce has prod, mean, amax and amin")
    operands = _operands(input, dim, index, source, always=True)
    return _shaped_as(input, reduce_along(*_as_scatter(*operands), reduce, include_self))


@op()
def index_fill(input: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    data, dim = at_least_1d(input), wrap_dim(dim, input.ndim)
    if is_tensor(value) and value.ndim:
        raise RuntimeError("index_fill_ only supports a 0-dimensional value tensor")
    shape = shape_of(data)
    if any(surely(size == 0) for at, size in enumerate(shape) if at != dim):  # torch then looks at no index
        index = _vector(index)[:0]
    index = _checked(_vector(index), data, dim, IndexError if data.shape[dim] else RuntimeError, negative=True)
    value = as_dtype(value, data.dtype) if is_tensor(value) else full((), value, dtype=data.dtype)
    kept = count_along([shape[dim]], 0, index) == 0
    kept = along(kept, dim, data.ndim) if data.shape[dim] else kept
    return _shaped_as(input, choose(kept, data, expanded(value, shape)))
