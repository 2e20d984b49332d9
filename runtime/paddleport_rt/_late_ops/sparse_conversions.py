"""Between dense and sparse tensors. The sparse package loads on first use."""

from __future__ import annotations

from typing import Any

from .._core.dims import as_int
from .._core.dtypes import DType, Tensor
from .._core.errors import refuse
from .._core.registry import op, register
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
    from ..sparse._tensor import SparseTensor, from_dense

    if layout not in (None, SparseTensor.layout) or blocksize is not None:
        refuse("Tensor.to_sparse", "only the COO layout is supported")
    if isinstance(input, SparseTensor):
        return input
    return from_dense(input, input.ndim - (dense_dim or 0) if sparse_dim is None else as_int(sparse_dim))


@op(function=False)
def to_dense(input: Any, dtype: DType | None = None, *, masked_grad: bool = True) -> Tensor:
    if dtype is not None:
        raise RuntimeError("dtype argument is not supported by to_dense")
    return input if input.is_dense() else input.to_dense()


def _sparse_only(name: str) -> None:
    def method(input: Any) -> Any:
        if input.is_dense():
            raise RuntimeError(f"{name} expected sparse coordinate tensor layout but got Strided")
        return getattr(input, name)()

    register(name, method, function=False)


for _name in ("coalesce", "is_coalesced", "indices", "values", "_indices", "_values", "_nnz"):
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
