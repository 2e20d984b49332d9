"""Transforms of whole vectors and matrices."""

from __future__ import annotations

import math
from typing import Any

from ... import linalg
from ..._core.dtypes import Tensor
from ..._core.moves import beside
from ..._core.sizes import Size
from ..._functions import (
    arange,
    atanh,
    clamp,
    concat,
    cumprod,
    cumsum,
    diag_embed,
    exp,
    eye,
    finfo,
    log,
    reshape,
    sigmoid,
    softmax,
    sqrt,
    square,
    tanh,
    tril,
    zeros,
)
from ...nn.functional import logsigmoid
from .. import constraints
from .._tensors import Shape, constant, diagonal_of, gram, inside_unit_interval
from ..utils import tril_matrix_to_vec, vec_to_tril_matrix
from ._base import Transform
from ._elementwise import TanhTransform


def check_rank(shape: Shape, least: int) -> None:
    if len(shape) < least:
        raise ValueError("Too few dimensions on input")


def _replace_event(shape: Shape, old: Shape, new: Shape) -> Any:
    check_rank(shape, len(old))
    cut = len(shape) - len(old)
    if list(shape[cut:]) != list(old):
        raise ValueError(f"Shape mismatch: expected {old} but got {shape[cut:]}")
    return Size([*shape[:cut], *new])


def _shifted(values: Tensor) -> Tensor:
    """Moved one place along the last dimension, behind a one."""
    return concat([constant(values[..., :1], 1), values[..., :-1]], -1)


class ReshapeTransform(Transform):
    bijective = True

    def __init__(self, in_shape: Shape, out_shape: Shape, cache_size: int = 0) -> None:
        if math.prod(in_shape) != math.prod(out_shape):
            raise ValueError("in_shape, out_shape have different numbers of elements")
        super().__init__(cache_size)
        self.in_shape, self.out_shape = Size(in_shape), Size(out_shape)
        self.domain = constraints.independent(constraints.real, len(in_shape))
        self.codomain = constraints.independent(constraints.real, len(out_shape))

    def _call(self, x: Tensor) -> Tensor:
        return reshape(x, self.forward_shape(x.shape))

    def _inverse(self, y: Tensor) -> Tensor:
        return reshape(y, self.inverse_shape(y.shape))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return beside(zeros(list(x.shape[: x.ndim - len(self.in_shape)]), dtype=x.dtype), x)

    def forward_shape(self, shape: Shape) -> Any:
        return _replace_event(shape, self.in_shape, self.out_shape)

    def inverse_shape(self, shape: Shape) -> Any:
        return _replace_event(shape, self.out_shape, self.in_shape)


class SoftmaxTransform(Transform):
    _settings = ()
    domain, codomain = constraints.real_vector, constraints.simplex

    def _call(self, x: Tensor) -> Tensor:
        return softmax(x, -1)

    def _inverse(self, y: Tensor) -> Tensor:
        return log(y)


class StickBreakingTransform(Transform):
    _settings = ()
    domain, codomain = constraints.real_vector, constraints.simplex
    bijective = True

    @staticmethod
    def _offset(x: Tensor) -> Tensor:
        """Makes zeros map to the centre of the simplex."""
        return log(arange(x.shape[-1], 0, -1, dtype=x.dtype))

    def _call(self, x: Tensor) -> Tensor:
        shares = inside_unit_interval(sigmoid(x - self._offset(x)))
        left = cumprod(1 - shares, -1)
        return concat([shares * _shifted(left), left[..., -1:]], -1)

    def _inverse(self, y: Tensor) -> Tensor:
        taken = y[..., :-1]
        return log(taken) - log(clamp(1 - cumsum(taken, -1), min=finfo(y.dtype).tiny)) + self._offset(taken)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (logsigmoid(self._offset(x) - x) + log(y[..., :-1])).sum(-1)

    def forward_shape(self, shape: Shape) -> Any:
        check_rank(shape, 1)
        return Size([*shape[:-1], shape[-1] + 1])

    def inverse_shape(self, shape: Shape) -> Any:
        check_rank(shape, 1)
        return Size([*shape[:-1], shape[-1] - 1])


class CorrCholeskyTransform(Transform):
    """Each row breaks a stick of squared length one, with shares from the hyperbolic tangent."""

    domain, codomain = constraints.real_vector, constraints.corr_cholesky
    bijective = True

    def _call(self, x: Tensor) -> Tensor:
        eps = finfo(x.dtype).eps
        shares = vec_to_tril_matrix(clamp(tanh(x), eps - 1, 1 - eps), -1)
        return (shares + eye(shares.shape[-1], dtype=x.dtype)) * _shifted(cumprod(sqrt(1 - square(shares)), -1))

    def _inverse(self, y: Tensor) -> Tensor:
        left = _shifted(1 - cumsum(square(y), -1))
        return atanh(tril_matrix_to_vec(y, -1) / sqrt(tril_matrix_to_vec(left, -1)))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor, intermediates: Any = None) -> Tensor:
        sticks = log(tril_matrix_to_vec(1 - cumsum(square(y), -1), -2)).sum(-1)
        return 0.5 * sticks + TanhTransform().log_abs_det_jacobian(x, y).sum(-1)

    def forward_shape(self, shape: Shape) -> Any:
        check_rank(shape, 1)
        size = math.isqrt(2 * shape[-1]) + 1
        return _replace_event(shape, [size * (size - 1) // 2], [size, size])

    def inverse_shape(self, shape: Shape) -> Any:
        check_rank(shape, 2)
        size = shape[-1]
        return _replace_event(shape, [size, size], [size * (size - 1) // 2])


class LowerCholeskyTransform(Transform):
    _settings = ()
    domain, codomain = constraints.independent(constraints.real, 2), constraints.lower_cholesky

    def _call(self, x: Tensor) -> Tensor:
        return tril(x, -1) + diag_embed(exp(diagonal_of(x)))

    def _inverse(self, y: Tensor) -> Tensor:
        return tril(y, -1) + diag_embed(log(diagonal_of(y)))


class PositiveDefiniteTransform(Transform):
    _settings = ()
    domain, codomain = constraints.independent(constraints.real, 2), constraints.positive_definite

    def _call(self, x: Tensor) -> Tensor:
        return gram(LowerCholeskyTransform()(x))

    def _inverse(self, y: Tensor) -> Tensor:
        return LowerCholeskyTransform().inv(linalg.cholesky(y))
