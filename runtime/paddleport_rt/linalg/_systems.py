"""Square systems: solutions and inverses."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty, wrap_dims
from .._core.dtypes import Tensor
from .._core.layout_rules import column_major
from .._cpu.copies import copied
from .._ops.elementwise.operands import is_wide_float
from .._ops.views.shapes import reshape
from ._lu import factor, solve_factored
from ._matrices import (
    adjoint,
    check_matrix,
    check_system,
    decomposition,
    epsilon,
    holds_anywhere,
    identity,
    no_failures,
    raise_on_info,
    times,
    transpose,
)

# From this size on, Paddle's inverse and determinant are many times faster than its LU kernel.
LARGE = 96


class Solution(NamedTuple):
    result: Tensor
    info: Tensor


class Inverse(NamedTuple):
    inverse: Tensor
    info: Tensor


def _inverse_adjoint(A: Tensor, inverse: Tensor, info: Tensor, gradient: Tensor, _: None) -> Tensor:
    return -times(adjoint(inverse), gradient, adjoint(inverse))


@with_adjoint(_inverse_adjoint)
def inverse_and_info(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros_like(A), no_failures(A)
    with contextlib.suppress(ValueError):  # singular, or has a NaN
        return _C_ops.inverse(A), no_failures(A)
    LU, pivots, info = factor(A)
    return solve_factored(LU, pivots, identity(A)), info


@decomposition
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Inverse:
    check_matrix("inv", A, square=True)
    result = Inverse(*inverse_and_info(A))
    if check_errors:
        message = "The diagonal element {} is zero, so the input matrix is singular."
        raise_on_info("inv", result.info, message)
    return result


@decomposition
def inv(A: Tensor) -> Tensor:
    if A.stop_gradient and is_wide_float(A) and A.ndim > 1 and not is_empty(A):
        with contextlib.suppress(ValueError):  # the LU path below reports the error
            return _C_ops.inverse(A)
    return inv_ex(A, check_errors=True).inverse


def _solve_adjoint(A: Tensor, B: Tensor, X: Tensor, info: Tensor, gX: Tensor, _: None) -> tuple[Tensor | None, Tensor]:
    gB = solve_system(adjoint(A), gX)[0]
    return None if A.stop_gradient else -times(gB, adjoint(X)), gB


@with_adjoint(_solve_adjoint)
def solve_system(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    if A.shape[-1] >= LARGE and not is_empty(B) and paddle.in_dynamic_mode():
        # Multiplying by the inverse, with iterative refinement, is accepted only if its residual is as small as LU's
        # would be.
        inverse, info = inverse_and_info(A)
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
        raise_on_info("solve", info, "The matrix is singular, so the system has no single solution.")
    if vectors:
        return Solution(column_major(paddle.squeeze(X, -1)) if left else paddle.squeeze(transpose(X), -1), info)
    return Solution(column_major(X) if left else copied(transpose(X)), info)


@decomposition
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    return solve_ex(A, B, left=left, check_errors=True).result


@decomposition
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    rows, columns = input.shape[:ind], input.shape[ind:]
    if ind <= 0 or math.prod(rows) != math.prod(columns):
        raise RuntimeError(
            f"Expected ind > 0 and prod(shape[ind:]) == prod(shape[:ind]), but got {input.shape} and ind={ind}"
        )
    return reshape(inv(paddle.reshape(input, [math.prod(rows)] * 2)), [*columns, *rows])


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
