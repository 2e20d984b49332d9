"""Determinants and their logarithms."""

from __future__ import annotations

import math
from typing import NamedTuple

import paddle
from paddle import _C_ops

from .._core.adjoints import with_adjoint
from .._core.dims import is_empty
from .._core.dtypes import COMPLEX, Tensor, cast, conjugate, kind, real_dtype
from .._core.promotion import promote_types
from .._core.registry import operation
from .._core.scattering import choose
from ._lu import factor
from ._matrices import (
    adjoint,
    as_row,
    check_matrix,
    diagonal_of,
    holds_anywhere,
    identity,
    off_diagonal,
    per_matrix,
    real_part,
    times,
)
from ._singular import svd
from ._systems import LARGE, inverse_and_info


class SignAndLog(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


def _cofactors(A: Tensor) -> Tensor:
    """The conjugated cofactors, by way of the SVD so that singular matrices have them too."""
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
    return adjoint(inverse_and_info(invertible)[0]) * per_matrix(gradient * conjugate(determinant))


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
    return adjoint(inverse_and_info(A)[0]) * per_matrix(scale)


@with_adjoint(_slogdet_adjoint)
def _slogdet(A: Tensor) -> tuple[Tensor, Tensor]:
    if is_empty(A):
        return paddle.ones(A.shape[:-2], A.dtype), paddle.zeros(A.shape[:-2], real_dtype(A.dtype))
    if A.shape[-1] >= LARGE and paddle.in_dynamic_mode():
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
