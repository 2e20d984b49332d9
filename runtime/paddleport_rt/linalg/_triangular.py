"""Triangular systems and the Cholesky factorization."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty
from .._core.dtypes import COMPLEX, Tensor, cast, kind, real_dtype
from .._core.scattering import choose
from ._matrices import (
    LinAlgError,
    adjoint,
    broadcast_batches,
    check_matrix,
    check_system,
    decomposition,
    diagonal_of,
    holds_anywhere,
    identity,
    no_failures,
    per_matrix,
    raise_on_info,
    times,
    transpose,
    triangle,
)


class CholeskyResult(NamedTuple):
    L: Tensor
    info: Tensor


def _substitute_adjoint(
    A: Tensor, B: Tensor, X: Tensor, gX: Tensor, *, upper: bool, unit: bool = False
) -> tuple[Tensor | None, Tensor]:
    gB = substitute(adjoint(A), gX, upper=not upper, unit=unit)
    return None if A.stop_gradient else triangle(-times(gB, adjoint(X)), upper, strict=unit), gB


@with_adjoint(_substitute_adjoint)
def substitute(A: Tensor, B: Tensor, *, upper: bool, unit: bool = False) -> Tensor:
    """Solve AX = B, reading one triangle of A."""
    A, B = broadcast_batches(A, B)
    return paddle.zeros_like(B) if is_empty(B) else _C_ops.triangular_solve(A, B, upper, False, unit)


def substitute_right(A: Tensor, B: Tensor, *, upper: bool, unit: bool = False) -> Tensor:
    """Solve XA = B."""
    return transpose(substitute(transpose(A), transpose(B), upper=not upper, unit=unit))


@decomposition
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    B = cast(B, input.dtype)  # as in torch, whose MultivariateNormal relies on it
    check_system("solve_triangular", input, B, left)
    return (substitute if left else substitute_right)(input, B, upper=bool(upper), unit=bool(unitriangular))


def _cholesky_by_columns(A: Tensor) -> tuple[Tensor, Tensor]:
    """Slower than the kernel, but takes complex matrices and tells at which column each one fails."""
    info, positions = no_failures(A), paddle.arange(A.shape[-1])
    for step in range(A.shape[-1]):
        pivot = cast(A[..., step, step], real_dtype(A.dtype))
        info = paddle.where((info == 0) & ~(pivot > 0), paddle.full_like(info, step + 1), info)
        root = per_matrix(cast(paddle.sqrt(pivot), A.dtype))
        column = A[..., step : step + 1] / root
        column = choose(paddle.unsqueeze(positions != step, 1), column, paddle.expand(root, column.shape))
        rest = A - choose(positions > step, column * adjoint(column))
        A = choose(per_matrix(info == 0), choose(positions != step, rest, paddle.expand(column, A.shape)), A)
    return paddle.tril(A), info


def _cholesky_adjoint(A: Tensor, L: Tensor, info: Tensor, gL: Tensor, _: None, *, upper: bool) -> Tensor:
    L, gL = (adjoint(L), adjoint(gL)) if upper else (L, gL)
    middle = triangle(times(adjoint(L), gL), upper=False)
    middle = (middle + adjoint(triangle(middle, upper=False, strict=True))) * 0.5
    return substitute_right(L, substitute(adjoint(L), middle, upper=True), upper=False)


def _lower_cholesky(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros_like(A), no_failures(A)
    if kind(A.dtype) != COMPLEX:
        with contextlib.suppress(ValueError):  # not positive definite
            L = _C_ops.cholesky(A, False)
            if not holds_anywhere(paddle.isnan(L[..., -1, -1])):
                return L, no_failures(A)
    return _cholesky_by_columns(A)


@with_adjoint(_cholesky_adjoint)
def _cholesky(A: Tensor, *, upper: bool) -> tuple[Tensor, Tensor]:
    L, info = _lower_cholesky(adjoint(A) if upper else A)
    return adjoint(L).clone() if upper else L, info


@decomposition
def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> CholeskyResult:
    check_matrix("cholesky", input, square=True)
    L, info = _cholesky(input, upper=bool(upper))
    if check_errors:
        raise_on_info(
            "cholesky",
            info,
            "The matrix is not positive-definite: Cholesky's method fails at row {}.",
        )
    return CholeskyResult(L, info)


@decomposition
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    return cholesky_ex(input, upper=upper, check_errors=True).L


def _solve_factored_adjoint(L: Tensor, B: Tensor, X: Tensor, gX: Tensor) -> tuple[Tensor, Tensor]:
    gB = _solve_factored(L, gX)
    outer = times(gB, adjoint(X))
    return -times(outer + adjoint(outer), L), gB  # torch does not confine this gradient to the triangle


@with_adjoint(_solve_factored_adjoint)
def _solve_factored(L: Tensor, B: Tensor) -> Tensor:
    return substitute(adjoint(L), substitute(L, B, upper=False), upper=True)


@decomposition
def cholesky_solve(B: Tensor, factor: Tensor, upper: bool) -> Tensor:
    check_system("cholesky_solve", factor, B)
    return _solve_factored(adjoint(factor) if upper else factor, B)


@decomposition
def cholesky_inverse(factor: Tensor, upper: bool) -> Tensor:
    check_matrix("cholesky_inverse", factor, square=True)
    if holds_anywhere(~cast(diagonal_of(factor.detach()), paddle.bool)):
        raise LinAlgError("cholesky_inverse: A diagonal element is zero, so the input matrix is singular.")
    return cholesky_solve(identity(factor), factor, upper)
