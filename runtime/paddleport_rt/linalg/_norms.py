"""Vector and matrix norms, and condition numbers."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core.dims import Dims, as_ints, empty_result, is_empty, reduction_dims, wrap_dims
from .._core.dtypes import DType, Tensor, real_dtype
from .._core.registry import operation
from .._core.scattering import choose
from .._ops.norms import in_norm_dtype, p_norm
from .._ops.reductions.extremes import amax, amin
from ._matrices import check_matrix, decomposition, per_matrix
from ._singular import svdvals
from ._systems import inv_ex

_MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


@operation
def vector_norm(
    input: Tensor, ord: float = 2, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    if isinstance(ord, str):
        raise TypeError("linalg.vector_norm: argument 'ord' must be a number, not str")
    input = in_norm_dtype("linalg.vector_norm", input, dtype)
    return p_norm(input, 2 if ord is None else float(ord), reduction_dims(dim, input.ndim), bool(keepdim))


@operation
def matrix_norm(
    input: Tensor, ord: Any = "fro", dim: Dims = (-2, -1), keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    input = in_norm_dtype("linalg.matrix_norm", input, dtype)
    if input.ndim < 2 or len(as_ints(dim)) != 2:
        raise RuntimeError(
            f"linalg.matrix_norm: expected at least 2 dimensions and a pair of dims, but got {input.shape} and {dim}"
        )
    if ord not in _MATRIX_ORDERS:
        raise RuntimeError(f"linalg.matrix_norm: Order {ord} not supported.")
    dims = wrap_dims(dim, input.ndim)
    if ord == "fro":
        return p_norm(input, 2, dims, bool(keepdim))
    matrices = paddle.transpose(input, [axis for axis in range(input.ndim) if axis not in dims] + dims)
    if ord in ("nuc", 2, -2):
        values = svdvals(matrices)
    else:
        values = p_norm(matrices, 1, [input.ndim - (2 if abs(ord) == 1 else 1)], False)
    if ord == "nuc" or (ord > 0 and is_empty(values)):
        result = paddle.sum(values, -1)
    elif not is_empty(values):
        result = (amax if ord > 0 else amin)(values, -1)
    else:
        result = p_norm(values, math.copysign(math.inf, ord), [values.ndim - 1], False)
    return (
        paddle.reshape(result, [1 if axis in dims else size for axis, size in enumerate(input.shape)])
        if keepdim
        else result
    )


@operation
def norm(
    input: Tensor, ord: Any = None, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    count = input.ndim if dim is None else len(as_ints(dim))
    if count not in (1, 2) and (dim is not None or ord is not None):
        raise RuntimeError(f"linalg.norm: expected 1 or 2 dimensions to reduce, but got {count}")
    if ord is not None and (count == 2 or isinstance(ord, str)):
        return matrix_norm(input, ord, (0, 1) if dim is None else dim, keepdim, dtype=dtype)
    return vector_norm(input, ord, dim, keepdim, dtype=dtype)


@decomposition
def cond(input: Tensor, p: Any = None) -> Tensor:
    check_matrix("cond", input, square=p not in (None, 2, -2))
    if p is not None and p not in _MATRIX_ORDERS:
        raise RuntimeError(f"linalg.cond got an invalid norm type: {p}")
    if is_empty(input):
        return empty_result(input.shape[:-2], real_dtype(input.dtype), input)
    if p in (None, 2, -2):
        values = svdvals(input)
        return values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    inverse, info = inv_ex(input)
    result = matrix_norm(input, p) * matrix_norm(choose(per_matrix(info == 0), inverse), p)
    return choose((info == 0) & ~paddle.isnan(result), result, math.inf)
