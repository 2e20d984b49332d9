"""Products, powers and the exponential of matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle

from .._core.autocast import autocasts
from .._core.dims import as_int, broadcast_shape, empty_result, is_empty, wrap_dim
from .._core.dtypes import FLOATING, Tensor, cast, conjugate, kind
from .._core.promotion import check_same_dtype
from .._core.registry import operation
from .._core.scattering import at_least_1d, choose
from .._ops import products
from .._ops.views import strides
from ._matrices import identity, times
from ._systems import inv


@operation
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    return products.cross(input, other, dim)


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return strides.diagonal(A, offset, dim1, dim2)


@operation
@autocasts
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    check_same_dtype("linalg.vecdot", x, y)
    if kind(x.dtype) < FLOATING:
        raise RuntimeError(f"linalg.vecdot needs floating or complex values, not {x.dtype}")
    dim = wrap_dim(dim, len(broadcast_shape(x.shape, y.shape)))
    return paddle.sum(conjugate(x) * y, dim)


@operation
@autocasts
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    if len(tensors) < 2:
        raise RuntimeError(f"multi_dot(): expected at least 2 tensors but got {len(tensors)}")
    first, *middle, last = tensors
    shape = [*first.shape[:-1], *last.shape[1:]]
    first = paddle.unsqueeze(first, 0) if first.ndim == 1 else first
    last = paddle.unsqueeze(last, 1) if last.ndim == 1 else last
    return paddle.reshape(products.chain_matmul(first, *middle, last), shape)


@operation
def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    x = at_least_1d(x)
    count = x.shape[-1] if N is None else as_int(N)
    if count <= 1:
        raise RuntimeError("N must be greater than 1.")
    x = cast(x, paddle.int64) if kind(x.dtype) < FLOATING else x
    powers = [paddle.ones_like(x)]
    while len(powers) < count:
        powers.append(powers[-1] * x)
    return paddle.stack(powers, -1)


def _check_square(name: str, input: Tensor) -> None:
    if input.ndim < 2 or input.shape[-1] != input.shape[-2]:
        raise RuntimeError(f"linalg.{name} needs square matrices, not shape {input.shape}")


@operation
def matrix_power(input: Tensor, n: int) -> Tensor:
    _check_square("matrix_power", input)
    n = as_int(n)
    if n == 0:
        return identity(input) + empty_result([], input.dtype, input)
    base = inv(input) if n < 0 else input
    result = base.clone()
    for bit in f"{abs(n):b}"[1:]:
        result = products.matmul(result, result)
        result = products.matmul(result, base) if bit == "1" else result
    return result


def _taylor_exponential(A: Tensor) -> Tensor:
    """Twenty terms, exact in double precision for norms up to 1, grouped in fours to take seven products."""
    square = times(A, A)
    powers, fourth = [identity(A), A, square, times(square, A)], times(square, square)
    result = None
    for start in (16, 12, 8, 4, 0):
        terms = [power / float(math.factorial(start + step)) for step, power in enumerate(powers)]
        result = sum(terms[1:], terms[0] if result is None else terms[0] + times(result, fourth))
    return result


@operation
def matrix_exp(input: Tensor) -> Tensor:
    _check_square("matrix_exp", input)
    if kind(input.dtype) < FLOATING:
        raise RuntimeError(f"linalg.matrix_exp needs floating or complex values, not {input.dtype}")
    if is_empty(input):
        return input.clone()
    # Each squaring doubles the error, so the work is done in double precision.
    A = cast(input, paddle.float64 if kind(input.dtype) == FLOATING else paddle.complex128)
    norms = paddle.amax(paddle.sum(paddle.abs(A.detach()), -2, keepdim=True), -1, keepdim=True)
    squarings = paddle.ceil(paddle.log2(choose(paddle.isfinite(norms) & (norms > 1), norms, 1)))
    result = _taylor_exponential(A * cast(0.5**squarings, A.dtype))
    for step in range(int(paddle.max(squarings))):
        result = choose(squarings > step, times(result, result), result)
    return cast(result, input.dtype)
