"""The LU factorization with partial pivoting."""

from __future__ import annotations

from typing import NamedTuple

import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import empty_result, is_empty
from .._core.dtypes import Tensor, cast
from .._core.layout_rules import column_major
from .._cpu.copies import copied
from . import _matrices
from ._matrices import (
    adjoint,
    check_matrix,
    check_system,
    decomposition,
    holds_anywhere,
    identity,
    no_failures,
    raise_on_info,
    times,
    transpose,
    triangle,
)
from ._triangular import substitute, substitute_right


class Packed(NamedTuple):
    LU: Tensor
    pivots: Tensor


class PackedWithInfo(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor


class Factors(NamedTuple):
    P: Tensor
    L: Tensor
    U: Tensor


def _permutation(pivots: Tensor, LU: Tensor) -> Tensor:
    """The matrix P of A = PLU."""
    rows = LU.shape[-2]
    if is_empty(pivots):
        return identity(LU, rows).clone()
    if holds_anywhere((pivots < 1) | (pivots > rows)):
        raise RuntimeError("pivots must be between 1 and the number of rows, as linalg.lu_factor gives them")
    shaped = paddle.zeros([*pivots.shape[:-1], rows, pivots.shape[-1]], paddle.float32)
    return cast(_C_ops.lu_unpack(shaped, pivots, True, True)[0], LU.dtype)


def _triangles(LU: Tensor) -> tuple[Tensor, Tensor]:
    *batch, rows, columns = LU.shape
    size = min(rows, columns)
    if is_empty(LU):
        return empty_result([*batch, rows, size], LU.dtype, LU), empty_result([*batch, size, columns], LU.dtype, LU)
    lower = triangle(LU[..., :size], upper=False, strict=True)
    return lower + identity(lower), triangle(LU[..., :size, :], upper=True)


def _factor_adjoint(A: Tensor, LU: Tensor, pivots: Tensor, info: Tensor, gLU: Tensor, *_: None) -> Tensor:
    rows, columns = A.shape[-2:]
    size = min(rows, columns)
    L, U = _triangles(LU[..., :size, :size])
    gL = gU = gLU[..., :size, :size]
    # What lies beside or below the square part is a triangular solve with one of its factors.
    if columns > size:
        rest = substitute(adjoint(L), gLU[..., size:], upper=True, unit=True)
        gL = gL - times(rest, adjoint(LU[..., size:]))
    elif rows > size:
        rest = substitute_right(adjoint(U), gLU[..., size:, :], upper=False)
        gU = gU - times(adjoint(LU[..., size:, :]), rest)
    middle = triangle(times(adjoint(L), gL), upper=False, strict=True) + triangle(times(gU, adjoint(U)), upper=True)
    gradient = substitute_right(adjoint(U), substitute(adjoint(L), middle, upper=True, unit=True), upper=False)
    if rows != columns:
        gradient = paddle.concat([gradient, rest], -1 if columns > size else -2)
    return times(_permutation(pivots, LU), gradient)


@with_adjoint(_factor_adjoint)
def factor(A: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros_like(A), paddle.zeros([*A.shape[:-2], min(A.shape[-2:])], paddle.int32), no_failures(A)
    LU, pivots, info = _C_ops.lu(A, True)
    return LU, pivots, info


def solve_factored(LU: Tensor, pivots: Tensor, B: Tensor, of_adjoint: bool = False) -> Tensor:
    P = _permutation(pivots, LU)
    if of_adjoint:
        LU = adjoint(LU)
        return times(P, substitute(LU, substitute(LU, B, upper=False), upper=True, unit=True))
    return substitute(LU, substitute(LU, times(transpose(P), B), upper=False, unit=True), upper=True)


@decomposition
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> PackedWithInfo:
    check_matrix("lu_factor", A)
    if not pivot:
        raise RuntimeError("linalg.lu_factor needs pivot=True")
    result = PackedWithInfo(*factor(A))
    if check_errors:
        message = "The matrix is singular: U[{0},{0}] is zero, and lu_solve would divide by it."
        raise_on_info("lu_factor", result.info, message, RuntimeError)
    return result


@decomposition
def lu_factor(A: Tensor, *, pivot: bool = True) -> Packed:
    return Packed(*lu_factor_ex(A, pivot=pivot, check_errors=True)[:2])


def _check_pivots(LU: Tensor, pivots: Tensor) -> None:
    if pivots.dtype != paddle.int32 or list(pivots.shape) != [*LU.shape[:-2], min(LU.shape[-2:])]:
        raise RuntimeError(
            f"expected the int32 pivots of lu_factor for {LU.shape}, but got {pivots.dtype} {pivots.shape}"
        )


def lu_unpack(LU: Tensor, pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True) -> Factors:
    check_matrix("lu_unpack", LU)
    P, L, U = (paddle.zeros([0], LU.dtype) for _ in range(3))
    if unpack_pivots:
        _check_pivots(LU, pivots)
        P = _permutation(pivots, LU)
    return Factors(P, *(_triangles(LU) if unpack_data else (L, U)))


@decomposition
def lu(A: Tensor, *, pivot: bool = True) -> Factors:
    return lu_unpack(*lu_factor_ex(A, pivot=pivot)[:2])


@decomposition
def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False) -> Tensor:
    check_system("lu_solve", LU, B, left)
    _check_pivots(LU, pivots)
    if left:
        return column_major(solve_factored(LU, pivots, B, adjoint))
    return copied(_matrices.adjoint(solve_factored(LU, pivots, _matrices.adjoint(B), not adjoint)))
