"""The singular value decomposition and what rests on it: rank, pseudoinverse and least squares."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty
from .._core.dtypes import COMPLEX, Tensor, cast, kind, real_dtype
from .._core.layout_rules import column_major
from .._core.promotion import as_dtype, check_same_dtype
from .._core.scattering import choose
from .._cpu.decompositions import decomposed
from .._ops.views.pieces import narrow
from .._ops.views.shapes import squeeze
from ._eigen import diagonal_matrix, eigh, eigvalsh, over_gaps
from ._matrices import (
    LinAlgError,
    adjoint,
    as_column,
    as_row,
    check_matrix,
    decomposition,
    diagonal_part,
    epsilon,
    holds_anywhere,
    identity,
    times,
    transpose,
)
from ._systems import is_vectors


class SVD(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor


class LeastSquares(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor


def _svd_adjoint(
    A: Tensor, U: Tensor, S: Tensor, Vh: Tensor, gU: Tensor | None, gS: Tensor | None, gVh: Tensor | None, *, full: bool
) -> Tensor:
    size = S.shape[-1]
    U, V = U[..., :size], adjoint(Vh[..., :size, :])
    if gU is None and gVh is None:
        return times(U * as_row(gS, U), adjoint(V))

    def side(basis: Tensor, gradient: Tensor | None) -> tuple[Tensor, Tensor]:
        """How the gradient turns the basis within its span, and how it moves it out of it."""
        turn, outward = paddle.zeros_like(basis[..., :size, :]), paddle.zeros_like(basis)
        if gradient is not None:
            turn = times(adjoint(basis), gradient[..., :size])
            if basis.shape[-2] > size:
                outward = (gradient[..., :size] - times(basis, turn)) / as_row(S, basis)
        return turn - adjoint(turn), outward

    (left, out_left), (right, out_right) = side(U, gU), side(V, None if gVh is None else adjoint(gVh))
    middle = over_gaps(left * as_row(S, U) + as_column(S, U) * right, S * S) + diagonal_matrix(gS, left)
    if kind(A.dtype) == COMPLEX and gU is not None and gVh is not None:
        middle = middle + diagonal_part(left / as_row(S * 2, U))
    return times(times(U, middle) + out_left, adjoint(V)) + times(U, adjoint(out_right))


def _check_finite(A: Tensor) -> None:
    if holds_anywhere(~paddle.isfinite(A)):
        raise LinAlgError("linalg.svd failed to converge: the matrix holds infs or NaNs")


@with_adjoint(_svd_adjoint)
def _svd(A: Tensor, *, full: bool) -> tuple[Tensor, Tensor, Tensor]:
    *batch, rows, columns = A.shape
    if is_empty(A):
        size = min(rows, columns)
        U, Vh = identity(A, rows, rows if full else size), identity(A, columns if full else size, columns)
        return U.clone(), paddle.zeros([*batch, size], real_dtype(A.dtype)), Vh.clone()
    _check_finite(A)
    return decomposed(_C_ops.svd, np.linalg.svd, A, full)


@decomposition
def svd(A: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> SVD:
    check_matrix("svd", A)
    return SVD(*_svd(A, full=bool(full_matrices)))


@decomposition
def svdvals(A: Tensor, *, driver: str | None = None) -> Tensor:
    check_matrix("svdvals", A)
    if is_empty(A) or kind(A.dtype) == COMPLEX or (paddle.is_grad_enabled() and not A.stop_gradient):
        return _svd(A, full=False)[1]
    _check_finite(A)
    if A.ndim < 4:
        return _C_ops.svdvals(A)
    values = _C_ops.svdvals(paddle.reshape(A, [-1, *A.shape[-2:]]))  # the kernel mistakes several batch dimensions
    return paddle.reshape(values, [*A.shape[:-2], -1])


def _significant(values: Tensor, A: Tensor, atol: Any, rtol: Any) -> Tensor:
    """Which singular values or eigenvalues count as non-zero."""
    magnitudes = cast(paddle.abs(values.detach()), paddle.float64)
    absolute = paddle.unsqueeze(as_dtype(0 if atol is None else atol, paddle.float64), -1)
    if rtol is None:
        relative = cast(absolute <= 0, paddle.float64) * (epsilon(A.dtype) * max(A.shape[-2:]))
    else:
        relative = paddle.unsqueeze(as_dtype(rtol, paddle.float64), -1)
    return magnitudes > paddle.maximum(absolute, relative * paddle.amax(magnitudes, -1, keepdim=True))


@decomposition
def matrix_rank(
    input: Tensor, tol: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None
) -> Tensor:
    check_matrix("matrix_rank", input, square=hermitian)
    if is_empty(input):
        return paddle.zeros(input.shape[:-2], paddle.int64)
    values = (eigvalsh if hermitian else svdvals)(input.detach())
    atol, rtol = (atol, rtol) if tol is None else (tol, 0)
    return paddle.sum(cast(_significant(values, input, atol, rtol), paddle.int64), -1)


def _pseudoinverse_adjoint(
    A: Tensor, P: Tensor, S: Tensor, kept: Tensor, gP: Tensor, *_: Any, **options: Any
) -> Tensor | None:
    """Holds at constant rank, even where singular values repeat. No product is larger than A."""
    if gP is None:
        return None
    if A.shape[-2] < A.shape[-1]:
        return adjoint(_pseudoinverse_adjoint(adjoint(A), adjoint(P), S, kept, adjoint(gP)))
    Ph, gPh = adjoint(P), adjoint(gP)
    left, right = times(gPh, times(P, Ph)), times(Ph, times(P, gPh))
    return left - times(A, times(P, left)) + right - times(right, times(P, A)) - times(Ph, times(gP, Ph))


@with_adjoint(_pseudoinverse_adjoint)
def _pseudoinverse(A: Tensor, *, atol: Any, rtol: Any, hermitian: bool = False) -> tuple[Tensor, Tensor, Tensor]:
    """Also the singular values, and which of them were kept."""
    if is_empty(A):
        S = svdvals(A)
        return paddle.zeros_like(transpose(A)), S, cast(S, paddle.bool)
    if hermitian:
        S, U = eigh(A)
        V = U
    else:
        U, S, Vh = _svd(A, full=False)
        V = adjoint(Vh)
    kept = _significant(S, A, atol, rtol)
    return times(V * as_row(choose(kept, 1 / S), V), adjoint(U)), S, kept


@decomposition
def pinv(input: Tensor, rcond: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None) -> Tensor:
    check_matrix("pinv", input, square=hermitian)
    return _pseudoinverse(input, atol=atol, rtol=rtol if rcond is None else rcond, hermitian=hermitian)[0]


def _as_lapack_leaves_it(X: Tensor, rows: int, vectors: bool) -> Tensor:
    """In the first rows of the right-hand side, which lies by columns."""
    *batch, count, columns = X.shape
    if rows > count and isinstance(X, Tensor) and not is_empty(X):
        X = narrow(
            column_major(paddle.concat([X, paddle.zeros([*batch, rows - count, columns], X.dtype)], -2)), -2, 0, count
        )
    else:
        X = column_major(X)
    return squeeze(X, -1) if vectors else X


@decomposition
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None) -> LeastSquares:
    check_matrix("lstsq", input)
    check_same_dtype("linalg.lstsq", input, b)
    driver = (driver or "gelsy").lower()
    if driver not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError("linalg.lstsq: unknown driver; choose gelsd, gelss, gelsy or gels")
    vectors = is_vectors(input, b)
    B = paddle.unsqueeze(b, -1) if vectors else b
    rows, columns = input.shape[-2:]
    if B.ndim != input.ndim or B.shape[-2] != rows:
        raise RuntimeError(f"linalg.lstsq: input of shape {input.shape} does not fit other of shape {b.shape}")
    rtol = 0 if driver == "gels" else epsilon(input.dtype) if rcond is not None and rcond < 0 else rcond
    P, S, kept = _pseudoinverse(input, atol=None, rtol=rtol)
    X, rank = times(P, B), paddle.sum(cast(kept, paddle.int64), -1)
    full_rank = not holds_anywhere(~kept)
    if driver == "gels" and not full_rank:
        raise LinAlgError("linalg.lstsq: the driver gels needs a matrix of full rank, and this one is not")
    residuals = paddle.zeros([0], S.dtype)
    if rows > columns and driver != "gelsy" and full_rank:
        residuals = paddle.sum(paddle.square(paddle.abs(times(input, X) - B)), -2)
    return LeastSquares(
        _as_lapack_leaves_it(X, rows, vectors),
        residuals,
        paddle.zeros([0], paddle.int64) if driver == "gels" else rank,
        S.detach() if driver in ("gelsd", "gelss") else paddle.zeros([0], S.dtype),
    )
