"""The sparse COO tensor: two dense tensors, through whose values gradients flow.

It is not a `paddle.Tensor`, because Paddle's dense kernels read its own sparse tensors wrongly or crash on them.
"""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import paddle

from .. import _functions as ops
from .. import method
from .._core.constants import sparse_coo
from .._core.dims import Dims, as_ints, broadcast_shape, reduction_dims, wrap_dim
from .._core.dtypes import DType, Tensor, cast, is_tensor
from .._core.errors import UnsupportedError, refuse
from .._core.moves import beside
from .._core.promotion import check_same_dtype
from .._core.scattering import check_indices
from .._core.sizes import Size
from .._core.sparse_operand import SparseOperand
from .._functions import add, cat, div, index_select, mul, ne, nonzero, reshape, stack, transpose, unbind
from .._functions import any as any_over
from .._ops.reductions.axes import accumulator_dtype
from ._kernels import coalesced, densified, flat_positions, matching_pairs, times_dense

_ADVICE = "is not supported on a sparse tensor; call to_dense() first"


class _MissingOnSparse(UnsupportedError, AttributeError):
    pass


def checked_shape(indices: Tensor, values: Tensor, size: Any) -> Sequence[int]:
    """Indices are always checked, because Paddle's kernels would read and write past the end."""
    if indices.ndim != 2 or indices.shape[1] != values.shape[0]:
        raise RuntimeError(
            f"indices must be sparse_dim x nnz and values nnz long, but got {indices.shape} and {values.shape}"
        )
    rank, empty = indices.shape[0], 0 in indices.shape
    needed = [0] * rank if empty else (ops.amax(indices, 1) + 1).tolist()
    shape = [*needed, *values.shape[1:]] if size is None else as_ints(size)
    if len(shape) < rank or shape[rank:] != list(values.shape[1:]):
        raise RuntimeError(
            f"size {shape} does not fit indices of shape {indices.shape} and values of shape {values.shape}"
        )
    if not empty and (int(ops.amin(indices)) < 0 or any(need > have for need, have in zip(needed, shape))):
        raise RuntimeError(f"size is inconsistent with indices: {shape} does not hold them all")
    return shape


def _on_values(name: str) -> Callable[..., SparseTensor]:
    def apply(self: SparseTensor, *args: Any, **kwargs: Any) -> SparseTensor:
        return self._with(getattr(method, name)(self._data, *args, **kwargs))

    return apply


def _on_summed_values(name: str) -> Callable[..., SparseTensor]:
    """For a function that keeps zero at zero, but does not commute with adding up duplicates."""
    return lambda self, *args, **kwargs: _on_values(name)(self.coalesce(), *args, **kwargs)


def _in_place(name: str) -> Callable[..., SparseTensor]:
    def apply(self: SparseTensor, *args: Any, **kwargs: Any) -> SparseTensor:
        result = getattr(self, name)(*args, **kwargs)
        # In torch only these two reach `values()` and `data`. The others give the tensor new values.
        if name in ("div", "neg") and result._positions is self._positions:
            method.copy_(self._data, result._data)
        else:
            self._positions, self._data = result._positions, cast(result._data, self.dtype)
            self._coalesced = result._coalesced
        return self

    return apply


def _refusing(name: str) -> Callable[..., NoReturn]:
    return lambda *args, **kwargs: refuse(name, _ADVICE)


class SparseTensor(SparseOperand):
    is_sparse = True
    is_quantized = False
    layout = sparse_coo
    dtype = property(lambda self: self._data.dtype)
    device = property(lambda self: self._data.device)
    place = property(lambda self: self._data.place)
    data = property(lambda self: self.detach())
    is_cuda = property(lambda self: self._data.is_cuda)
    ndim = property(lambda self: len(self.shape))
    requires_grad = property(lambda self: not self._data.stop_gradient)
    stop_gradient = property(lambda self: self._data.stop_gradient)
    inplace_version = property(lambda self: self._data.inplace_version)
    is_leaf = property(lambda self: self._data.is_leaf)
    T = property(lambda self: self.t())

    # For `isinstance` and `is_tensor`. Paddle's kernels look at the true type, and refuse it.
    __class__ = property(lambda self: paddle.Tensor)

    __slots__ = ("_coalesced", "_data", "_positions", "shape")

    def __init__(self, indices: Tensor, values: Tensor, shape: Sequence[int], is_coalesced: bool = False) -> None:
        self._positions, self._data, self.shape = beside(indices, values), values, Size(shape)
        self._coalesced = is_coalesced or values.shape[0] < 2

    def _with(self, values: Tensor) -> SparseTensor:
        return self if values is self._data else SparseTensor(self._positions, values, self.shape, self._coalesced)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return SparseTensor, (self._positions, self._data, tuple(self.shape), self._coalesced)

    def __getattr__(self, name: str) -> Any:
        if name in ("to_sparse", "to_sparse_csr", "to_sparse_csc"):
            return functools.partial(getattr(method, name), self)
        raise _MissingOnSparse(f"Tensor.{name}: {_ADVICE}")

    def _take_over(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*args, **kwargs)
        if not args or args[0] is not self or not callable(getattr(SparseTensor, name, None)):
            refuse(f"torch.{name}", _ADVICE)
        return getattr(self, name)(*args[1:], **kwargs)

    # These keep zero at zero and commute with adding up duplicates.
    to, cpu, cuda, clone, detach, neg = map(_on_values, ("to", "cpu", "cuda", "clone", "detach", "neg"))
    __neg__ = neg
    add_, sub_, mul_, div_, neg_ = map(_in_place, ("add", "sub", "mul", "div", "neg"))
    true_divide_ = div_
    __iadd__, __isub__, __imul__, __itruediv__ = add_, sub_, mul_, div_
    __array__, __eq__, __bool__ = map(_refusing, ("numpy", "comparing", "bool"))
    __hash__ = SparseOperand.__hash__

    # Paddle's spellings, through which the rest of the runtime asks.
    def is_sparse_coo(self) -> bool:
        return True

    def is_dense(self) -> bool:
        return False

    is_sparse_csr = is_dense

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[wrap_dim(dim, self.ndim)]

    def __len__(self) -> int:
        return self.shape[0]

    def dim(self) -> int:
        return self.ndim

    ndimension = dim
    mT = property(lambda self: self.transpose(-2, -1))

    def numel(self) -> int:
        return math.prod(self.shape)

    nelement = numel

    def element_size(self) -> int:
        return self._data.element_size()

    def detach_(self) -> SparseTensor:
        self._data = self._data.detach()
        return self

    def requires_grad_(self, requires_grad: bool = True) -> SparseTensor:
        if requires_grad != self.requires_grad:
            refuse("Tensor.requires_grad_", _ADVICE)
        return self

    def __getitem__(self, index: Any) -> Any:
        first, *rest = index if isinstance(index, tuple) and index else (index,)
        if not isinstance(first, numbers.Integral) or not self.sparse_dim() or self.layout is not sparse_coo:
            refuse("indexing", _ADVICE)
        picked = self.index_select(0, ops.tensor([first], device=self.device))._sum(0, self.dtype)
        return picked[tuple(rest)] if rest else picked

    def any(self) -> Tensor:
        return any_over(self.coalesce()._data)

    def sparse_dim(self) -> int:
        return self._positions.shape[0]

    def dense_dim(self) -> int:
        return self._data.ndim - 1

    def _nnz(self) -> int:
        return self._data.shape[0]

    def _indices(self) -> Tensor:
        return self._positions

    def _values(self) -> Tensor:
        return self._data.detach()

    def _require_coalesced(self, what: str) -> None:
        if not self._coalesced:
            raise RuntimeError(f"call coalesce() before reading the {what} of an uncoalesced tensor")

    def indices(self) -> Tensor:
        self._require_coalesced("indices")
        return self._positions

    def values(self) -> Tensor:
        self._require_coalesced("values")
        return self._data

    def is_coalesced(self) -> bool:
        return self._coalesced

    def coalesce(self) -> SparseTensor:
        return (
            self
            if self._coalesced
            else SparseTensor(*coalesced(self._positions, self._data, self.shape), self.shape, True)
        )

    def copy_(self, src: Any, non_blocking: bool = False) -> SparseTensor:
        if not isinstance(src, SparseTensor):
            raise RuntimeError("copy_ needs two sparse tensors or two dense ones")
        self._positions, self._data = src._positions.clone(), cast(src._data, self.dtype).clone()
        self.shape, self._coalesced = src.shape, src._coalesced
        return self

    def zero_(self) -> SparseTensor:
        self._positions, self._data, self._coalesced = self._positions[:, :0], self._data[:0].detach(), True
        return self

    def new(self, indices: Tensor, values: Tensor, size: Sequence[int]) -> SparseTensor:
        return SparseTensor(indices, cast(values, self.dtype), checked_shape(indices, values, size))

    def is_complex(self) -> bool:
        return ops.is_complex(self._data)

    def is_floating_point(self) -> bool:
        return ops.is_floating_point(self._data)

    def type(self, dtype: Any = None, non_blocking: bool = False) -> Any:
        return method.type(self) if dtype is None else self._with(method.type(self._data, dtype))

    def to_dense(self) -> Tensor:
        return densified(self._positions, self._data, self.shape)

    def _coalesced_(self, coalesced: bool) -> SparseTensor:
        self._coalesced = coalesced
        return self

    def to_sparse_coo(self) -> SparseTensor:
        return self

    def _in_layout(self, result: Any) -> Any:
        return result

    def transpose(self, dim0: int, dim1: int) -> SparseTensor:
        order, first, second = list(range(self.ndim)), wrap_dim(dim0, self.ndim), wrap_dim(dim1, self.ndim)
        if max(first, second) >= self.sparse_dim():
            raise RuntimeError("sparse transpose: transposed dimensions must be sparse")
        order[first], order[second] = second, first
        indices = index_select(self._positions, 0, paddle.to_tensor(order[: self.sparse_dim()]))
        return SparseTensor(indices, self._data.clone(), [self.shape[dim] for dim in order])

    def t(self) -> SparseTensor:
        if self.ndim > 2:
            raise RuntimeError(f"t() transposes two dimensions at most, not {self.ndim}")
        return self.transpose(0, 1) if self.ndim == 2 else self

    def index_select(self, dim: int, index: Tensor) -> SparseTensor:
        if (dim := wrap_dim(dim, self.ndim)) >= self.sparse_dim():
            refuse("Tensor.index_select", f"along a dense dimension {_ADVICE}")
        check_indices(index, self.shape[dim], dim, IndexError, negative=True)
        wanted, order = ops.sort(ops.remainder(cast(index, paddle.int64), self.shape[dim]))
        mine, theirs = matching_pairs(self._positions[dim], wanted)
        rows = [*unbind(index_select(self._positions, 1, mine))]
        rows[dim] = index_select(order, 0, theirs)
        shape = [*self.shape[:dim], index.shape[0], *self.shape[dim + 1 :]]
        return SparseTensor(stack(rows), index_select(self._data, 0, mine), shape)

    def add(self, other: Any, *, alpha: Any = 1) -> Any:
        return _add(self, other, alpha=alpha)

    def sub(self, other: Any, *, alpha: Any = 1) -> Any:
        return _add(self, other, alpha=-alpha)

    def mul(self, other: Any) -> SparseTensor:
        if isinstance(other, SparseTensor):
            _check_alike(self, other)
            left, right = self.to_sparse_coo().coalesce(), other.to_sparse_coo().coalesce()
            mine, theirs = matching_pairs(
                *(flat_positions(each._positions, self.shape[: self.sparse_dim()]) for each in (left, right))
            )
            values = mul(index_select(left._data, 0, mine), index_select(right._data, 0, theirs))
            return self._in_layout(SparseTensor(index_select(left._positions, 1, mine), values, self.shape, True))
        if is_tensor(other) and other.ndim:
            if broadcast_shape(self.shape, other.shape) != list(self.shape):
                refuse("Tensor.mul", f"broadcasting to a larger shape {_ADVICE}")
            other = paddle.gather_nd(paddle.expand(other, list(self.shape)), self._positions.T)
        return self._with(mul(self._data, other))

    def div(self, other: Any, *, rounding_mode: str | None = None) -> SparseTensor:
        if getattr(other, "ndim", 0):
            raise RuntimeError("a sparse tensor can be divided only by a number or a dense 0-d tensor")
        summed = self if rounding_mode is None else self.coalesce()
        return summed._with(div(summed._data, other, rounding_mode=rounding_mode))

    true_divide = div

    def pow(self, exponent: Any) -> SparseTensor:
        if is_tensor(exponent) or exponent == 0:
            refuse("Tensor.pow", _ADVICE)
        return _on_values("pow")(self.coalesce(), exponent)

    def norm(self, p: Any = "fro", dim: Dims = None, keepdim: bool = False, dtype: DType | None = None) -> Tensor:
        if keepdim or p == "nuc" or len(reduction_dims(dim, self.ndim)) < self.ndim:
            raise RuntimeError("the norm of a sparse tensor is taken over all of its values, without keepdim")
        return method.norm(self.coalesce()._data, p, dtype=dtype)

    def sum(self, dim: Dims = None, *, dtype: DType | None = None) -> Any:
        total = self._sum(dim, accumulator_dtype(self._data, dtype))
        return total.to_sparse(0) if dim is not None and not isinstance(total, SparseTensor) else total

    def _sum(self, dim: Dims, dtype: DType | None) -> Any:
        dims, rank = reduction_dims(dim, self.ndim), self.sparse_dim()
        kept, within = (
            [axis for axis in range(rank) if axis not in dims],
            [axis - rank + 1 for axis in dims if axis >= rank],
        )
        if not kept:
            return ops.sum(self._data, [0, *within], dtype=dtype)
        values = ops.sum(self._data.unsqueeze(-1), [*within, self._data.ndim], dtype=dtype or self.dtype)
        shape = [size for axis, size in enumerate(self.shape) if axis not in dims]
        return SparseTensor(index_select(self._positions, 0, paddle.to_tensor(kept)), values, shape).coalesce()

    def matmul(self, other: Any) -> Any:
        return matmul(self, other)

    def mm(self, mat2: Any) -> Any:
        return matmul(self, mat2)

    def __rmatmul__(self, other: Any) -> Any:
        return matmul(other, self)

    def __radd__(self, other: Any) -> Any:
        return _add(other, self)

    def __rsub__(self, other: Any) -> Any:
        return _add(other, self, alpha=-1)

    __add__, __sub__, __mul__, __rmul__, __truediv__, __pow__, __matmul__ = add, sub, mul, mul, div, pow, matmul

    def __repr__(self) -> str:
        form = f"size={tuple(self.shape)}, nnz={self._nnz()}, layout=torch.sparse_coo"
        return f"tensor(indices={self._positions},\n values={self._data},\n {form})"


# Attached here because in the class body these names would hide the built-in types.
for _name in ("float", "double", "half", "bfloat16", "long", "int", "short", "char", "byte", "bool", "type_as"):
    setattr(SparseTensor, _name, _on_values(_name))
for _name in (
    *("abs", "sqrt", "square", "sign", "sgn", "relu", "log1p", "expm1", "erf", "nan_to_num", "isnan", "isinf"),
    *("sin", "sinh", "asin", "asinh", "tan", "tanh", "atan", "atanh", "round", "floor", "ceil", "trunc", "frac"),
):
    setattr(SparseTensor, _name, _on_summed_values(_name))


def from_dense(dense: Tensor, sparse_dim: int) -> SparseTensor:
    if not 0 <= sparse_dim <= dense.ndim:
        raise RuntimeError(f"to_sparse: sparse_dim must be between 0 and {dense.ndim}, but got {sparse_dim}")
    sizes, event = dense.shape[:sparse_dim], dense.shape[sparse_dim:]
    present = any_over(reshape(ne(dense.detach(), 0), [*sizes, math.prod(event)]), -1)
    indices = transpose(nonzero(present), 0, 1)
    values = index_select(reshape(dense, [math.prod(sizes), *event]), 0, flat_positions(indices, sizes))
    return SparseTensor(indices, values, dense.shape, True)


def _check_alike(first: Any, second: Any) -> None:
    if tuple(first.shape) != tuple(second.shape):
        raise RuntimeError(f"sparse operands need one shape, not {first.shape} and {second.shape}")


def _add(input: Any, other: Any, *, alpha: Any = 1) -> Any:
    if not isinstance(other, SparseTensor):
        raise RuntimeError("put the dense operand first: write dense + sparse")
    _check_alike(input, other)
    if not isinstance(input, SparseTensor):
        return add(input, other.to_dense(), alpha=alpha)
    values = cat([input._data, other._data if alpha == 1 else mul(other._data, alpha)])
    total = SparseTensor(cat([input._positions, other._positions], 1), values, input.shape)
    return input._in_layout(total.coalesce() if input._coalesced and other._coalesced else total)


def matmul(input: Any, other: Any) -> Any:
    if not isinstance(input, SparseTensor):
        rows = reshape(input, [math.prod(input.shape[:-1]), input.shape[-1]])
        return reshape(transpose(matmul(other.t(), transpose(rows, 0, 1)), 0, 1), [*input.shape[:-1], other.shape[1]])
    if (input.sparse_dim(), input.ndim) != (2, 2) or other.ndim not in (1, 2):
        refuse("torch.sparse.mm", "a sparse tensor multiplies only as a matrix, with a matrix or a vector")
    if input.shape[1] != other.shape[0]:
        raise RuntimeError(f"these shapes cannot be multiplied as matrices: {input.shape} and {other.shape}")
    check_same_dtype("sparse.mm", input, other)
    if other.ndim == 1:
        return matmul(input, other.unsqueeze(1)).squeeze(1)
    rows, columns = unbind(input._positions)
    if not isinstance(other, SparseTensor):
        return times_dense(input._data, other, rows=rows, columns=columns, height=input.shape[0])
    other = other.to_sparse_coo().coalesce()
    left, right = matching_pairs(columns, other._positions[0])
    indices = stack([index_select(rows, 0, left), index_select(other._positions[1], 0, right)])
    values = index_select(input._data, 0, left) * index_select(other._data, 0, right)
    return input._in_layout(SparseTensor(indices, values, [input.shape[0], other.shape[1]]).coalesce())


def sparse_mask(input: Tensor, mask: SparseTensor) -> SparseTensor:
    _check_alike(input, mask)
    sizes, event = mask.shape[: mask.sparse_dim()], mask.shape[mask.sparse_dim() :]
    rows = reshape(input, [math.prod(sizes), *event])
    return mask._with(index_select(rows, 0, flat_positions(mask._positions, sizes)))


def addmm(input: Tensor, mat1: Any, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    term = mul(matmul(mat1, mat2), alpha)
    return term if beta == 0 else add(term, input, alpha=beta)


# The functions whose first argument may be dense.
def _zeros_like(input: SparseTensor, *, dtype: DType | None = None, memory_format: Any = None) -> SparseTensor:
    if input.layout is not sparse_coo:
        refuse("torch.zeros_like", _ADVICE)
    return input.detach().to(dtype or input.dtype).clone().zero_()


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("matmul", "mm", "mv"), matmul),
    "addmm": addmm,
    **dict.fromkeys(("zeros_like", "empty_like"), _zeros_like),
    "add": _add,
    "sub": lambda input, other, alpha=1: _add(input, other, alpha=-alpha),
    "mul": lambda input, other: input.mul(other) if isinstance(input, SparseTensor) else other.mul(input),
}
