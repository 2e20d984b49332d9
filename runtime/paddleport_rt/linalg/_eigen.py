"""Eigenvalues and eigenvectors."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty
from .._core.dtypes import Tensor, complex_dtype, conjugate, real_dtype
from .._core.scattering import choose
from .._cpu.decompositions import decomposed
from ._matrices import (
    adjoint,
    as_column,
    as_row,
    check_matrix,
    decomposition,
    diagonal_part,
    holds_anywhere,
    identity,
    off_diagonal,
    real_part,
    times,
    triangle,
)
from ._systems import solve_system


class Eigen(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


def over_gaps(matrix: Tensor, values: Tensor) -> Tensor:
    """Divide element (i, j) by `values[j] - values[i]`, and zero the diagonal."""
    return off_diagonal(matrix) / off_diagonal(as_row(values, matrix) - as_column(values, matrix), 1)


def diagonal_matrix(values: Tensor | None, like: Tensor) -> Tensor:
    return paddle.zeros_like(like) if values is None else identity(like) * as_row(values, like)


def _eigh_adjoint(A: Tensor, L: Tensor, V: Tensor, gL: Tensor | None, gV: Tensor | None, *, uplo: str) -> Tensor:
    middle = diagonal_matrix(gL, V)
    if gV is not None:
        turn = times(adjoint(V), gV)
        middle = middle + over_gaps((turn - adjoint(turn)) * 0.5, L)
    return times(V, middle, adjoint(V))


@with_adjoint(_eigh_adjoint)
def _eigh(A: Tensor, *, uplo: str) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros(A.shape[:-1], real_dtype(A.dtype)), paddle.zeros_like(A)
    if not holds_anywhere(~paddle.isfinite(A)):
        return decomposed(_C_ops.eigh, np.linalg.eigh, A, uplo)
    # The kernel can answer finite eigenvalues for a matrix with a NaN.
    finite = paddle.all(paddle.isfinite(triangle(A, upper=uplo == "U")), [-2, -1], keepdim=True)
    values, vectors = _C_ops.eigh(choose(finite, A), uplo)
    return choose(finite[..., 0], values, math.nan), choose(finite, vectors, math.nan)


@decomposition
def eigh(input: Tensor, UPLO: str = "L") -> Eigen:
    check_matrix("eigh", input, square=True)
    if UPLO.upper() not in ("L", "U"):
        raise RuntimeError(f"UPLO is 'L' or 'U', not {UPLO!r}")
    return Eigen(*_eigh(input, uplo=UPLO.upper()))


@decomposition
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    return eigh(input, UPLO).eigenvalues


def _eig_adjoint(A: Tensor, L: Tensor, V: Tensor, gL: Tensor | None, gV: Tensor | None) -> Tensor:
    middle = diagonal_matrix(gL, V)
    if gV is not None:
        turn = times(adjoint(V), gV)
        turn = turn - times(adjoint(V), V, real_part(diagonal_part(turn)))  # the vectors keep unit length
        middle = middle + over_gaps(turn, conjugate(L))
    return solve_system(adjoint(V), times(middle, adjoint(V)))[0]


@with_adjoint(_eig_adjoint)
def _eig(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros(A.shape[:-1], complex_dtype(A.dtype)), paddle.zeros(A.shape, complex_dtype(A.dtype))
    if holds_anywhere(~paddle.isfinite(A)):  # LAPACK would end the process
        raise RuntimeError("linalg.eig: the matrix holds infs or NaNs")
    return tuple(_C_ops.eig(A))


@decomposition
def eig(input: Tensor) -> Eigen:
    check_matrix("eig", input, square=True)
    return Eigen(*_eig(input))


@decomposition
def eigvals(input: Tensor) -> Tensor:
    return eig(input).eigenvalues
