"""Distributions that take a covariance matrix, its inverse or its Cholesky factor."""

from __future__ import annotations

from .. import linalg
from .._core.dtypes import Tensor
from .._functions import cholesky_inverse, eye, flip, transpose
from . import constraints
from ._tensors import Shape, gram, spread
from .distribution import Distribution
from .utils import lazy_property


class WithCovariance(Distribution):
    _unbroadcasted_scale_tril: Tensor

    scale_tril = lazy_property(lambda self: self._for_batch(self._unbroadcasted_scale_tril))
    covariance_matrix = lazy_property(lambda self: self._for_batch(gram(self._unbroadcasted_scale_tril)))
    precision_matrix = lazy_property(lambda self: self._for_batch(cholesky_inverse(self._unbroadcasted_scale_tril)))

    def _for_batch(self, matrix: Tensor) -> Tensor:
        return spread(matrix, [*self._batch_shape, *matrix.shape[-2:]])

    def _set_covariance(
        self, given: dict[str, Tensor], batch_shape: Shape, event_dim: int, validate_args: bool | None
    ) -> None:
        ((name, matrix),) = given.items()
        setattr(self, name, spread(matrix, [*batch_shape, *matrix.shape[-2:]]))
        Distribution.__init__(self, batch_shape, matrix.shape[-event_dim:], validate_args)
        if name == "precision_matrix":  # with rows and columns reversed, its factor is that of the inverse, inverted
            factor = transpose(flip(linalg.cholesky(flip(matrix, (-2, -1))), (-2, -1)), -2, -1)
            matrix = linalg.solve_triangular(factor, eye(matrix.shape[-1], dtype=matrix.dtype), upper=False)
        self._unbroadcasted_scale_tril = linalg.cholesky(matrix) if name == "covariance_matrix" else matrix


COVARIANCE_CONSTRAINTS = {
    "covariance_matrix": constraints.positive_definite,
    "precision_matrix": constraints.positive_definite,
    "scale_tril": constraints.lower_cholesky,
}


def one_matrix(*matrices: Tensor | None) -> tuple[dict[str, Tensor], Tensor]:
    given = {name: matrix for name, matrix in zip(COVARIANCE_CONSTRAINTS, matrices) if matrix is not None}
    if len(given) != 1:
        raise ValueError("pass one of covariance_matrix, precision_matrix and scale_tril, and only one")
    ((name, matrix),) = given.items()
    if matrix.ndim < 2:
        raise ValueError(f"{name} must be a matrix or a batch of matrices")
    return given, matrix
