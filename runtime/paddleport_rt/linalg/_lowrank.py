"""Randomized low-rank decompositions (Halko, Martinsson and Tropp, 2009)."""

from __future__ import annotations

import paddle

from .._core.dtypes import Tensor
from .._core.random import draw
from .._cpu.copies import copied
from ._matrices import adjoint, times
from ._orthogonal import qr
from ._singular import svd


def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    A = A if A.is_dense() else A.to_dense()
    A = A if M is None else A - M
    wide = A.shape[-2] < A.shape[-1]
    A = adjoint(A) if wide else A
    basis = qr(times(A, draw("normal", [A.shape[-1], 6 if q is None else q], A.dtype, mean=0.0, std=1.0))).Q
    for _ in range(2 if niter is None else niter):
        basis = qr(times(A, qr(times(adjoint(A), basis)).Q)).Q
    U, S, Vh = svd(times(adjoint(basis), A), full_matrices=False)
    U, V = times(basis, U), copied(adjoint(Vh))
    return (V, S, U) if wide else (U, S, V)


def pca_lowrank(A: Tensor, q: int | None = None, center: bool = True, niter: int = 2) -> tuple[Tensor, Tensor, Tensor]:
    size = min(A.shape[-2:])
    q = min(6, size) if q is None else q
    if not 0 <= q <= size or niter < 0:
        raise ValueError(f"q(={q}) must be between 0 and min(m, n)={size}, and niter(={niter}) must be non-negative")
    A = A if A.is_dense() else A.to_dense()
    return svd_lowrank(A, q, niter, paddle.sum(A, -2, keepdim=True) / max(A.shape[-2], 1) if center else None)
