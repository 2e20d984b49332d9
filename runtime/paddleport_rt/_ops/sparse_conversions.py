"""Between dense and sparse tensors. The sparse package loads on first use."""

from __future__ import annotations

from typing import Any

from .._core.dims import as_int
from .._core.dtypes import DType, Tensor
from .._core.errors import refuse
from .._core.registry import op
from .._core.sparse_operand import SparseOperand
from .products import mm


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
    return input.to_dense() if isinstance(input, SparseOperand) else input


@op(method=False, aliases=["dsmm"])
def spmm(input: Any, mat2: Any) -> Any:
    return mm(input, mat2)
