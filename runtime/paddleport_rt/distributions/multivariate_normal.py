"""The multivariate normal distribution."""

from __future__ import annotations

from typing import Any

from .._core.dims import broadcast_shape
from .._core.dtypes import Tensor
from .._functions import square
from . import constraints
from ._covariance import COVARIANCE_CONSTRAINTS, WithCovariance, one_matrix
from ._tensors import LOG_2PI, Shape, half_log_det, matrix_times, spread, whitened_square
from .utils import _standard_normal

__all__ = ["MultivariateNormal"]


class MultivariateNormal(WithCovariance):
    arg_constraints = {"loc": constraints.real_vector, **COVARIANCE_CONSTRAINTS}
    support = constraints.real_vector
    has_rsample = True
    _batched = tuple(arg_constraints)
    mean = mode = property(lambda self: self.loc)
    variance = property(
        lambda self: spread(square(self._unbroadcasted_scale_tril).sum(-1), self._batch_shape + self._event_shape)
    )

    def __init__(
        self,
        loc: Any,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        if not loc.ndim:
            raise ValueError("loc must be at least one-dimensional.")
        given, matrix = one_matrix(covariance_matrix, precision_matrix, scale_tril)
        batch = broadcast_shape(loc.shape[:-1], matrix.shape[:-2])
        self.loc = spread(loc, [*batch, loc.shape[-1]])
        self._set_covariance(given, batch, 1, validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = _standard_normal(self._extended_shape(sample_shape), self.loc.dtype)
        return self.loc + matrix_times(self._unbroadcasted_scale_tril, noise)

    def log_prob(self, value: Tensor) -> Tensor:
        factor, offset = self._unbroadcasted_scale_tril, self._checked(value) - self.loc
        return -0.5 * (whitened_square(factor, offset.unsqueeze(-1)) + self.event_shape[0] * LOG_2PI) - half_log_det(
            factor
        )

    def entropy(self) -> Tensor:
        return spread(
            half_log_det(self._unbroadcasted_scale_tril) + 0.5 * self.event_shape[0] * (1 + LOG_2PI), self.batch_shape
        )
