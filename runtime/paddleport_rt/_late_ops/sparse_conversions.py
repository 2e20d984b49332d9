"""Between dense and sparse tensors. The sparse package loads on first use."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.constants import sparse_coo, sparse_csc, sparse_csr
from .._core.dims import as_int
from .._core.dtypes import DType, Tensor, cast
from .._core.errors import refuse
from .._core.registry import op, register
from .._ops.joining import stack
from .._ops.products import mm


@op(function=False, aliases=["to_sparse_coo"])
def to_sparse(
    input: Any,
    sparse_dim: int | None = None,
    *,
    layout: Any = None,
    blocksize: Any = None,
    dense_dim: int | None = None,
) -> Any:
    from ..sparse._compressed import compressed
    from ..sparse._tensor import SparseTensor, from_dense

    if layout not in (None, sparse_coo, sparse_csr, sparse_csc) or blocksize is not None:
        refuse("Tensor.to_sparse", "only the COO, CSR and CSC layouts are supported")
    if not isinstance(input, SparseTensor):
        input = from_dense(input, input.ndim - (dense_dim or 0) if sparse_dim is None else as_int(sparse_dim))
    return input.to_sparse_coo() if layout in (None, sparse_coo) else compressed(input, layout)


@op(function=False)
def to_sparse_csr(input: Any, dense_dim: int | None = None) -> Any:
    return to_sparse(input, layout=sparse_csr, dense_dim=dense_dim)


@op(function=False)
def to_sparse_csc(input: Any, dense_dim: int | None = None) -> Any:
    return to_sparse(input, layout=sparse_csc, dense_dim=dense_dim)


@op(method=False)
def _convert_indices_from_coo_to_csr(input: Tensor, size: int, *, out_int32: bool = False) -> Tensor:
    from ..sparse._compressed import offsets_of

    return cast(offsets_of(input, as_int(size)), paddle.int32 if out_int32 else paddle.int64)


@op(method=False)
def _convert_indices_from_csr_to_coo(
    crow_indices: Tensor, col_indices: Tensor, *, out_int32: bool = False, transpose: bool = False
) -> Tensor:
    from ..sparse._compressed import indices_of

    pair = [indices_of(crow_indices), cast(col_indices, paddle.int64)]
    return cast(stack(pair[::-1] if transpose else pair), paddle.int32 if out_int32 else paddle.int64)


@op(function=False)
def to_dense(input: Any, dtype: DType | None = None, *, masked_grad: bool = True) -> Tensor:
    if dtype is not None:
        raise RuntimeError("dtype argument is not supported by to_dense")
    return input if input.is_dense() else input.to_dense()


@op(function=False)
def sparse_mask(input: Tensor, mask: Any) -> Any:
    from ..sparse import _tensor

    if mask.is_dense():
        raise RuntimeError("the mask of sparse_mask must be a sparse tensor")
    return _tensor.sparse_mask(to_dense(input), mask)


def _sparse_only(name: str) -> None:
    def method(input: Any, *args: Any, **kwargs: Any) -> Any:
        if input.is_dense():
            raise RuntimeError(f"{name} expected sparse coordinate tensor layout but got Strided")
        return getattr(input, name)(*args, **kwargs)

    register(name, method, function=False)


for _name in ("coalesce", "is_coalesced", "indices", "values", "_indices", "_values", "_nnz", "_coalesced_"):
    _sparse_only(_name)
for _name in ("crow_indices", "col_indices", "ccol_indices", "row_indices"):
    _sparse_only(_name)


@op(function=False)
def sparse_dim(input: Any) -> int:
    return 0 if input.is_dense() else input.sparse_dim()


@op(function=False)
def dense_dim(input: Any) -> int:
    return input.ndim - sparse_dim(input)


@op(method=False, aliases=["dsmm"])
def spmm(input: Any, mat2: Any) -> Any:
    return mm(input, mat2)
