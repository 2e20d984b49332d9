"""`torch.sparse`, for the COO layout."""

from __future__ import annotations

from typing import Any

import paddle

from .. import _functions as ops
from .._core.dims import Dims, as_ints, wrap_dim
from .._core.dtypes import DType
from .._core.errors import refuse
from .._functions import amax, amin, as_tensor, zeros
from ._kernels import softmax_of_groups
from ._tensor import SparseTensor, addmm, matmul

__all__ = ["DoubleTensor", "FloatTensor", "IntTensor", "LongTensor", "addmm", "mm", "softmax", "sum"]


def sparse_coo_tensor(
    indices: Any = None,
    values: Any = None,
    size: Any = None,
    *,
    dtype: DType | None = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> SparseTensor:
    """Indices are always checked, because Paddle's kernels would read and write past the end."""
    if values is None:  # only a size
        size = as_ints(indices if size is None else size)
        indices, values = zeros([len(size), 0]), zeros([0])
    indices, values = as_tensor(indices, paddle.int64, device), as_tensor(values, dtype, device)
    values = values if values.ndim else values.unsqueeze(0)
    if indices.ndim != 2 or indices.shape[1] != values.shape[0]:
        raise RuntimeError(
            f"indices must be sparse_dim x nnz and values nnz long, but got {indices.shape} and {values.shape}"
        )
    rank, empty = indices.shape[0], 0 in indices.shape
    needed = [0] * rank if empty else (amax(indices, 1) + 1).tolist()
    shape = [*needed, *values.shape[1:]] if size is None else as_ints(size)
    if len(shape) < rank or shape[rank:] != list(values.shape[1:]):
        raise RuntimeError(
            f"size {shape} does not fit indices of shape {indices.shape} and values of shape {values.shape}"
        )
    if not empty and (int(amin(indices)) < 0 or any(need > have for need, have in zip(needed, shape))):
        raise RuntimeError(f"size is inconsistent with indices: {shape} does not hold them all")
    if requires_grad and values.stop_gradient:
        values = values.detach().requires_grad_()
    return SparseTensor(indices, values, shape, bool(is_coalesced))


def _typed(dtype: DType) -> type:
    class Typed(type):
        def __call__(cls, *args: Any, device: Any = None) -> SparseTensor:
            given = args if len(args) > 1 and not isinstance(args[0], int) else [as_ints(*args) or [0]]
            return sparse_coo_tensor(*given, dtype=dtype, device=device)

        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, SparseTensor) and value.dtype == dtype

    return Typed("SparseTensor", (), {})


FloatTensor, DoubleTensor, IntTensor, LongTensor = map(
    _typed, (paddle.float32, paddle.float64, paddle.int32, paddle.int64)
)


def mm(sparse: Any, dense: Any, reduce: str = "sum") -> Any:
    if reduce != "sum":
        refuse("torch.sparse.mm", "`reduce` needs the CSR layout, and only COO is supported")
    return matmul(sparse, dense) if isinstance(sparse, SparseTensor) else ops.mm(sparse, dense)


def softmax(input: SparseTensor, dim: int, dtype: DType | None = None) -> SparseTensor:
    """Over the stored elements only."""
    input, dim = (input if dtype is None else input.to(dtype)).coalesce(), wrap_dim(dim, input.ndim)
    if dim >= input.sparse_dim():
        return input._with(ops.softmax(input._data, dim - input.sparse_dim() + 1))
    return input._with(softmax_of_groups(input._positions, input._data, input.shape, dim))


def sum(input: SparseTensor, dim: Dims = None, dtype: DType | None = None) -> Any:
    return input._sum(dim, dtype)
