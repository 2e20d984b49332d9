"""The QR factorization, and products of Householder reflections."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import paddle
from paddle import _C_ops

from .._core.adjoints import no_derivative, with_adjoint
from .._core.dims import empty_result, is_empty
from .._core.dtypes import Tensor, conjugate
from .._core.promotion import check_same_dtype
from .._cpu.copies import copied
from ._matrices import (
    adjoint,
    check_matrix,
    decomposition,
    diagonal_part,
    identity,
    per_matrix,
    real_part,
    times,
    triangle,
)
from ._triangular import substitute_right


class QR(NamedTuple):
    Q: Tensor
    R: Tensor


class Reflections(NamedTuple):
    a: Tensor
    tau: Tensor


def _qr_adjoint(A: Tensor, Q: Tensor, R: Tensor, gQ: Tensor | None, gR: Tensor | None, *, mode: str) -> Tensor:
    rows, columns = A.shape[-2:]
    if mode == "r" or (mode == "complete" and rows > columns):
        raise RuntimeError(f"The QR decomposition of these matrices is not differentiable when mode={mode!r}.")
    gQ, gR = paddle.zeros_like(Q) if gQ is None else gQ, paddle.zeros_like(R) if gR is None else gR
    beside = []
    if columns > rows:  # the columns past the square part are Q times those of R
        beside = [times(Q, gR[..., rows:])]
        gQ = gQ + times(Q, R[..., rows:], adjoint(gR[..., rows:]))
        R, gR = R[..., :rows], gR[..., :rows]
    middle = triangle(times(gR, adjoint(R)) - times(adjoint(Q), gQ), upper=True)
    middle = middle + adjoint(middle) - real_part(diagonal_part(middle))
    return paddle.concat([substitute_right(adjoint(R), gQ + times(Q, middle), upper=False), *beside], -1)


@with_adjoint(_qr_adjoint)
def _qr(A: Tensor, *, mode: str) -> tuple[Tensor, Tensor]:
    *batch, rows, columns = A.shape
    if is_empty(A):
        size = rows if mode == "complete" else min(rows, columns)
        Q, R = identity(A, rows, size).clone(), paddle.zeros([*batch, size, columns], A.dtype)
    else:
        Q, R = _C_ops.qr(A, mode)
    return paddle.zeros([0], A.dtype) if mode == "r" else Q, R


@decomposition
def qr(A: Tensor, mode: str = "reduced") -> QR:
    check_matrix("qr", A)
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"unknown mode {mode!r}; qr has 'reduced', 'complete' and 'r'")
    return QR(*_qr(A, mode=mode))


@with_adjoint(no_derivative)
def _geqrf(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.zeros_like(A), paddle.zeros([*A.shape[:-2], min(A.shape[-2:])], A.dtype)
    packed, tau = np.linalg.qr(A.numpy(), mode="raw")  # Paddle does not expose the reflections
    return paddle.to_tensor(packed.swapaxes(-1, -2), place=A.place), paddle.to_tensor(tau, place=A.place)


@decomposition
def geqrf(A: Tensor) -> Reflections:
    check_matrix("geqrf", A)
    return Reflections(*_geqrf(A))


def _reflect(packed: Tensor, tau: Tensor, target: Tensor, of_adjoint: bool) -> Tensor:
    """Multiply from the left by the product of the reflections, or by its adjoint."""
    if is_empty(tau) or is_empty(target):
        return target + empty_result([], target.dtype, packed, tau)
    vectors = triangle(packed, upper=False, strict=True) + identity(packed)
    steps = range(tau.shape[-1])
    for step in steps if of_adjoint else reversed(steps):
        vector, scale = vectors[..., step : step + 1], per_matrix(tau[..., step])
        target = target - times(vector * (conjugate(scale) if of_adjoint else scale), times(adjoint(vector), target))
    return target


def _check_reflections(name: str, packed: Tensor, tau: Tensor) -> None:
    check_matrix(name, packed)
    check_same_dtype(name, packed, tau)
    if not tau.ndim or list(tau.shape[:-1]) != list(packed.shape[:-2]) or tau.shape[-1] > min(packed.shape[-2:]):
        raise RuntimeError(f"{name}: tau of shape {tau.shape} does not fit reflections of shape {packed.shape}")


@decomposition
def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    _check_reflections("householder_product", input, tau)
    if input.shape[-2] < input.shape[-1]:
        raise RuntimeError("householder_product needs at least as many rows as columns")
    return _reflect(input, tau, identity(input), False)


@decomposition
def ormqr(packed: Tensor, tau: Tensor, other: Tensor, left: bool, of_adjoint: bool) -> Tensor:
    _check_reflections("ormqr", packed, tau)
    if other.ndim != packed.ndim or other.shape[-2 if left else -1] != packed.shape[-2]:
        raise RuntimeError(
            f"ormqr: reflections of shape {packed.shape} cannot multiply a tensor of shape {other.shape}"
        )
    if left:
        return _reflect(packed, tau, other, of_adjoint)
    return copied(adjoint(_reflect(packed, tau, adjoint(other), not of_adjoint)))
