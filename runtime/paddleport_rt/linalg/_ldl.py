"""The LDL factorization with Bunch-Kaufman pivoting, in LAPACK's packed form. Paddle has none, so NumPy computes it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import paddle
from numpy.typing import NDArray

from .._core.adjoints import no_derivative, with_adjoint
from .._core.dtypes import Tensor
from ._matrices import broadcast_batches, check_matrix, check_system, decomposition, raise_on_info

Array = NDArray[Any]

_GROWTH_BOUND = (1 + 17**0.5) / 8


class LDL(NamedTuple):
    LD: Tensor
    pivots: Tensor


class LDLWithInfo(NamedTuple):
    LD: Tensor
    pivots: Tensor
    info: Tensor


def _mirror(matrix: Array, hermitian: bool) -> Array:
    return matrix.T.conj() if hermitian else matrix.T


def _from_lower(matrix: Array, hermitian: bool) -> Array:
    below, diagonal = np.tril(matrix, -1), np.diag(np.diag(matrix))
    return below + _mirror(below, hermitian) + (diagonal.real if hermitian else diagonal)


def _choose_pivot(rest: Array) -> tuple[int, int]:
    """The size of the next diagonal block, and the row to swap into its last place."""
    sizes = abs(rest.real) + abs(rest.imag)
    if len(rest) == 1:
        return 1, 0
    row = 1 + int(sizes[1:, 0].argmax())
    in_column, in_row = sizes[row, 0], np.delete(sizes[row], row).max()
    if not in_column or sizes[0, 0] >= _GROWTH_BOUND * in_column * (in_column / in_row):
        return 1, 0
    return (1 if sizes[row, row] >= _GROWTH_BOUND * in_row else 2), row


def _factor_in_place(matrix: Array, pivots: Array, hermitian: bool) -> int:
    matrix[...] = _from_lower(matrix, hermitian)
    start = info = 0
    while start < len(matrix):
        rest = matrix[start:, start:]
        size, row = _choose_pivot(rest)
        rest[[size - 1, row]] = rest[[row, size - 1]]
        rest[:, [size - 1, row]] = rest[:, [row, size - 1]]
        pivots[start : start + size] = (start + row + 1) * (1 if size == 1 else -1)
        if rest[:size, :size].any():
            rest[size:, :size] = rest[size:, :size] @ np.linalg.inv(rest[:size, :size])
            rest[size:, size:] -= rest[size:, :size] @ rest[:size, size:]
        else:
            info = info or start + 1
        start += size
    return info


@with_adjoint(no_derivative)
def _factor(A: Tensor, *, hermitian: bool) -> tuple[Tensor, ...]:
    packed, pivots, info = A.numpy().copy(), np.zeros(A.shape[:-1], "int32"), np.zeros(A.shape[:-2], "int32")
    for index in np.ndindex(info.shape):
        info[index] = _factor_in_place(packed[index], pivots[index], hermitian)
    return tuple(paddle.to_tensor(array, place=A.place) for array in (np.tril(packed), pivots, info))


@decomposition
def ldl_factor_ex(input: Tensor, *, hermitian: bool = False, check_errors: bool = False) -> LDLWithInfo:
    check_matrix("ldl_factor", input, square=True)
    result = LDLWithInfo(*_factor(input, hermitian=hermitian))
    if check_errors:
        raise_on_info("ldl_factor", result.info, "D[{0},{0}] is zero, so the matrix is singular.", RuntimeError)
    return result


@decomposition
def ldl_factor(input: Tensor, *, hermitian: bool = False) -> LDL:
    return LDL(*ldl_factor_ex(input, hermitian=hermitian, check_errors=True)[:2])


def _solve_in_place(packed: Array, pivots: Array, X: Array, hermitian: bool) -> None:
    blocks, end = [], 0
    while end < len(packed):
        start, end = end, end + (1 if pivots[end] > 0 else 2)
        swap, below = [end - 1, abs(pivots[start]) - 1], packed[end:, start:end]
        X[swap] = X[swap[::-1]]
        X[end:] -= below @ X[start:end]
        X[start:end] = np.linalg.solve(_from_lower(packed[start:end, start:end], hermitian), X[start:end])
        blocks.append((start, end, swap, below))
    for start, end, swap, below in reversed(blocks):
        X[start:end] -= _mirror(below, hermitian) @ X[end:]
        X[swap] = X[swap[::-1]]


@with_adjoint(no_derivative)
def _solve(LD: Tensor, B: Tensor, *, pivots: Tensor, hermitian: bool) -> Tensor:
    packed, X = (tensor.numpy().copy() for tensor in broadcast_batches(LD, B))
    rows = np.broadcast_to(pivots.numpy(), packed.shape[:-1])
    for index in np.ndindex(X.shape[:-2]):
        _solve_in_place(packed[index], rows[index], X[index], hermitian)
    return paddle.to_tensor(X, place=B.place)


@decomposition
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: bool = False) -> Tensor:
    check_system("ldl_solve", LD, B)
    return _solve(LD, B, pivots=pivots, hermitian=hermitian)
