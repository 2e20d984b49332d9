"""Computations on the indices and values of COO tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import paddle

from .._core.adjoints import with_adjoint
from .._core.dims import empty_result, is_empty
from .._core.dtypes import FLOATING, Tensor, conjugate, kind
from .._functions import exp, index_add, index_reduce, index_select, reshape, zeros


def flat_positions(indices: Tensor, sizes: Sequence[int]) -> Tensor:
    strides = [math.prod(sizes[dim + 1 :]) for dim in range(indices.shape[0])]
    if is_empty(indices):
        return zeros([indices.shape[1]], dtype=paddle.int64)
    return paddle.sum(indices * paddle.to_tensor(strides, paddle.int64).unsqueeze(1), 0)


def summed_into(count: int, positions: Tensor, values: Tensor) -> Tensor:
    return index_add(zeros([count, *values.shape[1:]], dtype=values.dtype), 0, positions, values)


def coalesced(indices: Tensor, values: Tensor, shape: Sequence[int]) -> tuple[Tensor, Tensor]:
    """Sorted, with the values of equal indices added up."""
    _, first, group = paddle.unique(flat_positions(indices, shape[: indices.shape[0]]), True, True)
    return index_select(indices, 1, first), summed_into(first.shape[0], group, values)


def densified(indices: Tensor, values: Tensor, shape: Sequence[int]) -> Tensor:
    sizes = shape[: indices.shape[0]]
    return reshape(summed_into(math.prod(sizes), flat_positions(indices, sizes), values), list(shape))


def softmax_of_groups(indices: Tensor, values: Tensor, shape: Sequence[int], dim: int) -> Tensor:
    """A group is the elements whose indices differ only in `dim`."""
    if is_empty(values):
        return values
    others = indices * paddle.to_tensor([[int(axis != dim)] for axis in range(indices.shape[0])])
    distinct, group = paddle.unique(flat_positions(others, shape[: indices.shape[0]]), return_inverse=True)
    blank = zeros([distinct.shape[0], *values.shape[1:]], dtype=values.dtype)
    peaks = index_reduce(blank, 0, group, values.detach(), "amax", include_self=False)
    weights = exp(values - index_select(peaks, 0, group))
    return weights / index_select(summed_into(distinct.shape[0], group, weights), 0, group)


def _times_dense_adjoint(
    values: Tensor, dense: Tensor, result: Tensor, gradient: Tensor, *, rows: Tensor, columns: Tensor, height: int
) -> tuple[Tensor | None, Tensor | None]:
    of_values = of_dense = None
    if not values.stop_gradient:
        of_values = paddle.sum(index_select(gradient, 0, rows) * conjugate(index_select(dense, 0, columns)), 1)
    if not dense.stop_gradient:
        of_dense = times_dense(conjugate(values), gradient, rows=columns, columns=rows, height=dense.shape[0])
    return of_values, of_dense


@with_adjoint(_times_dense_adjoint)
def times_dense(values: Tensor, dense: Tensor, *, rows: Tensor, columns: Tensor, height: int) -> Tensor:
    if is_empty(values) or is_empty(dense):
        return empty_result([height, dense.shape[1]], dense.dtype)
    if kind(dense.dtype) == FLOATING and dense.dtype in (paddle.float32, paddle.float64):
        return paddle.geometric.send_ue_recv(dense, values.unsqueeze(1), columns, rows, "mul", "sum", height)
    return summed_into(height, rows, index_select(dense, 0, columns) * values.unsqueeze(1))


def matching_pairs(left: Tensor, sorted_right: Tensor) -> tuple[Tensor, Tensor]:
    """All positions (i, j) at which the two hold the same number."""
    keys, table = left.numpy(), sorted_right.numpy()
    starts = np.searchsorted(table, keys)
    counts = np.searchsorted(table, keys, "right") - starts
    firsts = np.repeat(np.arange(len(keys)), counts)
    seconds = np.arange(len(firsts)) + np.repeat(starts + counts - counts.cumsum(), counts)
    return paddle.to_tensor(firsts, place=left.place), paddle.to_tensor(seconds, place=left.place)
