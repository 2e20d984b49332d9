"""The CSR and CSC layouts. A matrix is held as COO is, in its layout's order, and makes its offsets when asked."""

from __future__ import annotations

from typing import Any

import paddle

from .. import _functions as ops
from .._core.constants import sparse_coo, sparse_csc, sparse_csr
from .._core.dims import wrap_dim
from .._core.dtypes import DType, Tensor, cast
from .._core.errors import refuse
from ._tensor import SparseTensor


def offsets_of(indices: Tensor, size: int) -> Tensor:
    """Where each of `size` rows starts, and where the last one ends, given the sorted row of each element."""
    counts = ops.bincount(cast(indices, paddle.int64), minlength=size)
    return ops.cat([ops.zeros(1, dtype=paddle.int64), ops.cumsum(counts, 0)])


def indices_of(offsets: Tensor) -> Tensor:
    return ops.repeat_interleave(ops.diff(cast(offsets, paddle.int64)))


class CompressedTensor(SparseTensor):
    __slots__ = ("_index_dtype", "layout")
    is_sparse = False

    def __init__(
        self, layout: Any, indices: Tensor, values: Tensor, shape: Any, index_dtype: DType = paddle.int64
    ) -> None:
        super().__init__(indices, values, shape)
        self.layout, self._index_dtype = layout, index_dtype

    def _with(self, values: Tensor) -> SparseTensor:
        if values is self._data:
            return self
        return CompressedTensor(self.layout, self._positions, values, self.shape, self._index_dtype)

    def _in_layout(self, result: Any) -> Any:
        return compressed(result, self.layout) if isinstance(result, SparseTensor) else result

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self.layout is sparse_csr, self._positions, self._data, tuple(self.shape), self._index_dtype)

    def is_sparse_coo(self) -> bool:
        return False

    def is_sparse_csr(self) -> bool:
        return self.layout is sparse_csr

    def _index(self, name: str, layout: Any, dim: int) -> Tensor:
        if self.layout is not layout:
            raise RuntimeError(f"{name} needs a tensor of layout {layout}, and this one has {self.layout}")
        is_compressed = dim == (layout is sparse_csc)
        indices = self._positions[dim]
        return cast(offsets_of(indices, self.shape[dim]) if is_compressed else indices, self._index_dtype)

    def crow_indices(self) -> Tensor:
        return self._index("crow_indices", sparse_csr, 0)

    def col_indices(self) -> Tensor:
        return self._index("col_indices", sparse_csr, 1)

    def ccol_indices(self) -> Tensor:
        return self._index("ccol_indices", sparse_csc, 1)

    def row_indices(self) -> Tensor:
        return self._index("row_indices", sparse_csc, 0)

    def values(self) -> Tensor:
        return self._data

    def indices(self) -> Tensor:
        raise RuntimeError(f"this needs a tensor of layout {sparse_coo}, and this one has {self.layout}")

    _indices = is_coalesced = indices

    def coalesce(self) -> SparseTensor:
        return self

    def to_sparse_coo(self) -> SparseTensor:
        return SparseTensor(self._positions, self._data, self.shape).coalesce()

    def transpose(self, dim0: int, dim1: int) -> SparseTensor:
        if max(dims := (wrap_dim(dim0, self.ndim), wrap_dim(dim1, self.ndim))) > 1:
            raise RuntimeError("a sparse dimension cannot be swapped with a dense one")
        if dims[0] == dims[1]:
            return self
        layout, shape = sparse_csc if self.layout is sparse_csr else sparse_csr, [*self.shape[1::-1], *self.shape[2:]]
        return CompressedTensor(layout, ops.flip(self._positions, [0]), self._data, shape, self._index_dtype)

    def sum(self, dim: Any = None, keepdim: bool = False, *, dtype: DType | None = None) -> Any:
        if dim is not None:
            refuse("Tensor.sum", f"along a dimension it is not written for {self.layout}; call to_sparse_coo() first")
        return super().sum(dtype=dtype)

    def __repr__(self) -> str:
        return super().__repr__().replace(str(sparse_coo), str(self.layout))


def _rebuild(by_rows: bool, *parts: Any) -> CompressedTensor:
    return CompressedTensor(sparse_csr if by_rows else sparse_csc, *parts)


def compressed(tensor: SparseTensor, layout: Any) -> SparseTensor:
    if tensor.layout is layout:
        return tensor
    if tensor.sparse_dim() != 2:
        refuse(f"layout {layout}", "only one matrix is supported, and no batch of them; use the COO layout")
    if layout is sparse_csc:
        return compressed(tensor.to_sparse_coo().transpose(0, 1), sparse_csr).transpose(0, 1)
    ordered = tensor.to_sparse_coo().coalesce()
    return CompressedTensor(layout, ordered._positions, ordered._data, ordered.shape)
