"""`torch.sparse`, for the COO, CSR and CSC layouts."""

from __future__ import annotations

from typing import Any

import paddle

from .. import _functions as ops
from .._core.constants import sparse_csc, sparse_csr
from .._core.dims import Dims, as_ints, wrap_dim
from .._core.dtypes import DType
from .._core.errors import refuse
from .._functions import amax, as_tensor, zeros
from ._compressed import CompressedTensor, indices_of
from ._gradients import refuse_gradient
from ._kernels import softmax_of_groups
from ._tensor import SparseTensor, addmm, checked_shape, matmul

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
    if values is None:  # only a size
        size = as_ints(indices if size is None else size)
        indices, values = zeros([len(size), 0]), zeros([0])
    indices, values = as_tensor(indices, paddle.int64, device), as_tensor(values, dtype, device)
    values = values if values.ndim else values.unsqueeze(0)
    shape = checked_shape(indices, values, size)
    if requires_grad and values.stop_gradient:
        values = values.detach().requires_grad_()
    return SparseTensor(indices, values, shape, bool(is_coalesced))


def sparse_compressed_tensor(
    compressed_indices: Any,
    plain_indices: Any,
    values: Any,
    size: Any = None,
    *,
    dtype: DType | None = None,
    layout: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> SparseTensor:
    offsets, plain = as_tensor(compressed_indices, device=device), as_tensor(plain_indices, paddle.int64, device)
    if layout not in (sparse_csr, sparse_csc) or offsets.ndim != 1:
        refuse("torch.sparse_compressed_tensor", "only one matrix in the CSR or CSC layout is supported")
    order, values = 1 if layout is sparse_csr else -1, as_tensor(values, dtype, device)
    if size is None:
        size = [*[offsets.shape[0] - 1, int(amax(plain)) + 1 if plain.shape[0] else 0][::order], *values.shape[1:]]
    indices = ops.stack([indices_of(offsets), plain][::order])
    checked = sparse_coo_tensor(indices, values, size, requires_grad=requires_grad)
    return CompressedTensor(layout, indices, checked._data, checked.shape, offsets.dtype)


def sparse_csr_tensor(crow_indices: Any, col_indices: Any, values: Any, size: Any = None, **options: Any) -> Any:
    return sparse_compressed_tensor(crow_indices, col_indices, values, size, **{**options, "layout": sparse_csr})


def sparse_csc_tensor(ccol_indices: Any, row_indices: Any, values: Any, size: Any = None, **options: Any) -> Any:
    return sparse_compressed_tensor(ccol_indices, row_indices, values, size, **{**options, "layout": sparse_csc})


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
        if sparse.layout is not sparse_csr:
            raise RuntimeError(f"reduce={reduce!r} needs a matrix of layout {sparse_csr}")
        rows, columns = ops.unbind(sparse._positions)
        terms = ops.index_select(dense, 0, columns) * sparse._data.unsqueeze(1)
        blank = zeros([sparse.shape[0], dense.shape[1]], dtype=dense.dtype)
        return ops.index_reduce(
            blank, 0, rows, terms, {"max": "amax", "min": "amin"}.get(reduce, reduce), include_self=False
        )
    return matmul(sparse, dense) if isinstance(sparse, SparseTensor) else ops.mm(sparse, dense)


def softmax(input: SparseTensor, dim: int, dtype: DType | None = None) -> SparseTensor:
    """Over the stored elements only."""
    input, axis = (input if dtype is None else input.to(dtype)).coalesce(), wrap_dim(dim, input.ndim)
    if axis >= input.sparse_dim():
        values = ops.softmax(input._data, axis - input.sparse_dim() + 1)
    else:
        values = softmax_of_groups(input._positions, input._data, input.shape, axis)
    if dim < 0 and not values.stop_gradient and values is not input._data:
        refuse_gradient(values, f"torch.sparse.softmax(dim={dim})", f"torch's is not that of softmax; pass dim={axis}")
    return input._with(values)


def sum(input: SparseTensor, dim: Dims = None, dtype: DType | None = None) -> Any:
    return input._sum(dim, dtype)
