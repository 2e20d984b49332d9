"""The normal distribution whose covariance is a diagonal plus a matrix of low rank."""

from __future__ import annotations

from typing import Any

from .. import linalg
from .._core.dims import broadcast_shape
from .._core.dtypes import Tensor
from .._functions import diag_embed, eye, log, matmul, rsqrt, sqrt, square, transpose
from . import constraints
from ._tensors import LOG_2PI, Shape, gram, half_log_det, matrix_times, spread
from .distribution import Distribution
from .utils import _standard_normal, lazy_property

__all__ = ["LowRankMultivariateNormal"]


class LowRankMultivariateNormal(Distribution):
    """Works through the small capacitance matrix `I + W' inverse(D) W`, by Woodbury's identity."""

    arg_constraints = {
        "loc": constraints.real_vector,
        "cov_factor": constraints.independent(constraints.real, 2),
        "cov_diag": constraints.independent(constraints.positive, 1),
    }
    support = constraints.real_vector
    has_rsample = True
    _batched = (*arg_constraints, "covariance_matrix", "precision_matrix", "scale_tril")
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: square(self.cov_factor).sum(-1) + self.cov_diag)
    covariance_matrix = lazy_property(lambda self: gram(self.cov_factor) + diag_embed(self.cov_diag))
    scale_tril = lazy_property(lambda self: linalg.cholesky(self.covariance_matrix))
    precision_matrix = lazy_property(
        lambda self: diag_embed(1 / self.cov_diag) - gram(transpose(self._correction(), -2, -1))
    )

    def __init__(self, loc: Any, cov_factor: Any, cov_diag: Any, validate_args: bool | None = None) -> None:
        if not loc.ndim or not list(loc.shape[-1:]) == list(cov_factor.shape[-2:-1]) == list(cov_diag.shape[-1:]):
            raise ValueError(f"loc {loc.shape}, cov_factor {cov_factor.shape} and cov_diag {cov_diag.shape} do not fit")
        try:
            shape = broadcast_shape(loc.shape, cov_factor.shape[:-1], cov_diag.shape)
        except RuntimeError as error:
            raise ValueError(f"Incompatible batch shapes: {error}") from None
        self.loc, self.cov_diag = spread(loc, shape), spread(cov_diag, shape)
        self.cov_factor = spread(cov_factor, [*shape, cov_factor.shape[-1]])
        self._unbroadcasted_cov_factor, self._unbroadcasted_cov_diag = cov_factor, cov_diag
        scaled = transpose(cov_factor, -2, -1) * rsqrt(cov_diag).unsqueeze(-2)
        self._capacitance_tril = linalg.cholesky(gram(scaled) + eye(cov_factor.shape[-1], dtype=cov_factor.dtype))
        super().__init__(shape[:-1], shape[-1:], validate_args)

    def _correction(self) -> Tensor:
        """The C for which the precision is `inverse(D) - C' C`."""
        scaled = transpose(self._unbroadcasted_cov_factor, -2, -1) / self._unbroadcasted_cov_diag.unsqueeze(-2)
        return linalg.solve_triangular(self._capacitance_tril, scaled, upper=False)

    def _whitened_square(self, columns: Tensor) -> Tensor:
        plain = (square(columns).sum(-1) / self._unbroadcasted_cov_diag).sum(-1)
        return plain - square(matmul(self._correction(), columns)).sum([-2, -1])

    def _half_log_det(self) -> Tensor:
        return half_log_det(self._capacitance_tril) + 0.5 * log(self._unbroadcasted_cov_diag).sum(-1)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shape, factor = self._extended_shape(sample_shape), self._unbroadcasted_cov_factor
        shared = matrix_times(factor, _standard_normal([*shape[:-1], factor.shape[-1]], self.loc.dtype))
        return self.loc + shared + sqrt(self._unbroadcasted_cov_diag) * _standard_normal(shape, self.loc.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        distance = self._whitened_square((self._checked(value) - self.loc).unsqueeze(-1))
        return -0.5 * (distance + self.event_shape[0] * LOG_2PI) - self._half_log_det()

    def entropy(self) -> Tensor:
        return spread(self._half_log_det() + 0.5 * self.event_shape[0] * (1 + LOG_2PI), self.batch_shape)
