"""Square systems: solutions, inverses and determinants."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty, wrap_dims
from .._core.dtypes import COMPLEX, Tensor, cast, conjugate, kind, real_dtype
from .._core.promotion import promote_types
from .._core.registry import operation
from .._core.scattering import choose
from .._ops.elementwise.operands import is_wide_float
from ._lu import factor, solve_factored
from ._matrices import (
    adjoint,
    as_row,
    check_matrix,
    check_system,
    decomposition,
    diagonal_of,
    epsilon,
    holds_anywhere,
    identity,
    no_failures,
    off_diagonal,
    per_matrix,
    raise_on_info,
    real_part,
    times,
    transpose,
)

# From this size on, Paddle's inverse and determinant are many times faster than its LU kernel.
_LARGE = 96


class Solution(NamedTuple):
    result: Tensor
    info: Tensor


class Inverse(NamedTuple):
    inverse: Tensor
    info: Tensor


class SignAndLog(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


def _inverse_adjoint(A: Tensor, inverse: Tensor, info: Tensor, gradient: Tensor, _: None) -> Tensor:
    return -times(adjoint(inverse), gradient, adjoint(inverse))


@with_adjoint(_inverse_adjoint)
def _inverse(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros_like(A), no_failures(A)
    with contextlib.suppress(ValueError):  # singular, or has a NaN
        return _C_ops.inverse(A), no_failures(A)
    LU, pivots, info = factor(A)
    return solve_factored(LU, pivots, identity(A)), info


@decomposition
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Inverse:
    check_matrix("inv", A, square=True)
    result = Inverse(*_inverse(A))
    if check_errors:
        message = "The diagonal element {} is zero, so the input matrix is singular."
        raise_on_info("inv", result.info, message)
    return result


@decomposition
def inv(A: Tensor) -> Tensor:
    if A.stop_gradient and is_wide_float(A) and A.ndim > 1 and not is_empty(A):
        with contextlib.suppress(ValueError):  # the long way says what is wrong
            return _C_ops.inverse(A)
    return inv_ex(A, check_errors=True).inverse


def _solve_adjoint(A: Tensor, B: Tensor, X: Tensor, info: Tensor, gX: Tensor, _: None) -> tuple[Tensor | None, Tensor]:
    gB = solve_system(adjoint(A), gX)[0]
    return None if A.stop_gradient else -times(gB, adjoint(X)), gB


@with_adjoint(_solve_adjoint)
def solve_system(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    if A.shape[-1] >= _LARGE and not is_empty(B) and paddle.in_dynamic_mode():
        # A refined product with the inverse stands only if its residual is as small as LU's would be.
        inverse, info = _inverse(A)
        X = times(inverse, B)
        X = X + times(inverse, B - times(A, X))
        if not holds_anywhere(
            ~(paddle.abs(B - times(A, X)) <= 4 * epsilon(A.dtype) * times(paddle.abs(A), paddle.abs(X)))
        ):
            return X, info
    LU, pivots, info = factor(A)
    if LU.shape[:-2] == B.shape[:-2] and not is_empty(B):
        return _C_ops.lu_solve(B, LU, pivots, "N"), info
    return solve_factored(LU, pivots, B), info


def is_vectors(A: Tensor, B: Tensor) -> bool:
    """Whether the right-hand side holds one vector for each matrix."""
    return B.ndim == 1 or list(B.shape) == list(A.shape[:-1])


@decomposition
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Solution:
    vectors = is_vectors(A, B)
    B = paddle.unsqueeze(B, -1) if vectors else B
    check_system("solve", A, B, left)
    X, info = solve_system(A, B) if left else solve_system(transpose(A), transpose(B))
    if check_errors:
        raise_on_info("solve", info, "The solver failed because the input matrix is singular.")
    X = X if left else transpose(X)
    return Solution(paddle.squeeze(X, -1) if vectors else X, info)


@decomposition
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    return solve_ex(A, B, left=left, check_errors=True).result


def _cofactors(A: Tensor) -> Tensor:
    """The conjugated cofactors, by way of the SVD so that singular matrices have them too."""
    from ._singular import svd

    U, S, Vh = svd(A)
    others = paddle.prod(off_diagonal(paddle.expand(as_row(S, S), A.shape), 1), -1)
    return times(U * as_row(others, U), Vh) * per_matrix(conjugate(_determinant(U) * _determinant(Vh)))


def _determinant_adjoint(A: Tensor, determinant: Tensor, gradient: Tensor) -> Tensor:
    singular = ~cast(determinant, paddle.bool)
    if A.shape[-1] == 1:
        return per_matrix(gradient)
    if paddle.is_grad_enabled() and holds_anywhere(singular) and not holds_anywhere(~paddle.isfinite(A)):
        return _cofactors(A) * per_matrix(gradient)
    # Without create_graph, torch gives a singular matrix a zero gradient.
    invertible = choose(per_matrix(~singular), A, identity(A)) if holds_anywhere(singular) else A
    return adjoint(_inverse(invertible)[0]) * per_matrix(gradient * conjugate(determinant))


@with_adjoint(_determinant_adjoint)
def _determinant(A: Tensor) -> Tensor:
    return paddle.ones(A.shape[:-2], A.dtype) if is_empty(A) else _C_ops.det(A)


@operation
def det(A: Tensor) -> Tensor:
    check_matrix("det", A, square=True)
    return _determinant(A)


def _slogdet_adjoint(A: Tensor, sign: Tensor, _: Tensor, of_sign: Tensor | None, of_log: Tensor | None) -> Tensor:
    scale = paddle.zeros_like(sign) if of_log is None else cast(of_log, A.dtype)
    if of_sign is not None and kind(A.dtype) == COMPLEX:
        turn = of_sign * conjugate(sign)
        scale = scale + turn - real_part(turn)
    return adjoint(_inverse(A)[0]) * per_matrix(scale)


@with_adjoint(_slogdet_adjoint)
def _slogdet(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.ones(A.shape[:-2], A.dtype), paddle.zeros(A.shape[:-2], real_dtype(A.dtype))
    if A.shape[-1] >= _LARGE and paddle.in_dynamic_mode():
        # The kernel takes the logarithm of the determinant itself, which has to stay within the range of a double.
        wide = cast(A, promote_types(A.dtype, paddle.float64))
        scale = paddle.sqrt(paddle.sum(paddle.square(paddle.abs(wide)), [-2, -1]) / A.shape[-1])
        sign, log = _C_ops.slogdet_v2(wide / per_matrix(cast(scale, wide.dtype)))
        if not holds_anywhere(~(paddle.abs(log) < 600)):
            return cast(sign, A.dtype), cast(log + A.shape[-1] * paddle.log(scale), real_dtype(A.dtype))
    LU, pivots, _ = factor(A)
    diagonal = diagonal_of(LU)
    magnitude = paddle.abs(diagonal)
    swaps = cast(pivots != paddle.arange(1, A.shape[-1] + 1, dtype=paddle.int32), A.dtype)
    signs = choose(magnitude > 0, diagonal / cast(magnitude, A.dtype) * (1 - 2 * swaps))
    return paddle.cumprod(signs, -1)[..., -1].clone(), paddle.sum(paddle.log(magnitude), -1)


@operation
def slogdet(A: Tensor) -> SignAndLog:
    check_matrix("slogdet", A, square=True)
    return SignAndLog(*_slogdet(A))


def logdet(A: Tensor) -> Tensor:
    sign, log = slogdet(A)
    if kind(A.dtype) == COMPLEX:
        return paddle.log(sign) + cast(log, A.dtype)
    return choose(sign != -1, log, math.nan)


@decomposition
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    rows, columns = input.shape[:ind], input.shape[ind:]
    if ind <= 0 or math.prod(rows) != math.prod(columns):
        raise RuntimeError(
            f"Expected ind > 0 and prod(shape[ind:]) == prod(shape[:ind]), but got {input.shape} and ind={ind}"
        )
    return paddle.reshape(inv(paddle.reshape(input, [math.prod(rows)] * 2)), [*columns, *rows])


@decomposition
def tensorsolve(input: Tensor, other: Tensor, dims: Sequence[int] | None = None) -> Tensor:
    if dims is not None:
        last = wrap_dims(dims, input.ndim)
        input = paddle.transpose(input, [dim for dim in range(input.ndim) if dim not in last] + last)
    shape = input.shape[other.ndim :]
    size = math.prod(shape)
    if size != math.prod(other.shape):
        raise RuntimeError(
            f"Expected prod(input.shape[other.ndim:]) == prod(other.shape), but got {input.shape} and {other.shape}"
        )
    return paddle.reshape(solve(paddle.reshape(input, [size, size]), paddle.reshape(other, [size])), shape)
