"""The Wishart distribution of positive definite matrices."""

from __future__ import annotations

import math
from typing import Any

from .. import linalg
from .._core.dims import broadcast_shape
from .._core.dtypes import Tensor, is_tensor
from .._core.promotion import as_dtype
from .._functions import all as all_over
from .._functions import (
    arange,
    cholesky_solve,
    clamp,
    diag_embed,
    digamma,
    finfo,
    index_copy,
    masked_select,
    matmul,
    mvlgamma,
    nonzero,
    reshape,
    sqrt,
    square,
    where,
)
from . import constraints
from ._covariance import COVARIANCE_CONSTRAINTS, WithCovariance, one_matrix
from ._tensors import Shape, diagonal_of, everywhere, gram, half_log_det, spread
from .chi2 import Chi2
from .exp_family import ExponentialFamily
from .utils import _standard_normal, vec_to_tril_matrix

__all__ = ["Wishart"]


class Wishart(WithCovariance, ExponentialFamily):
    arg_constraints = property(lambda self: {**COVARIANCE_CONSTRAINTS, "df": constraints.greater_than(self._size - 1)})
    support = constraints.positive_definite
    has_rsample = True
    _batched = ("df", *COVARIANCE_CONSTRAINTS)
    _size = property(lambda self: self._event_shape[-1])
    mean = property(lambda self: self._scaled(self.df))
    mode = property(lambda self: self._scaled(where(self.df > self._size + 1, self.df - self._size - 1, math.nan)))
    _natural_params = property(lambda self: (-self.precision_matrix / 2, (self.df - self._size - 1) / 2))
    _mean_carrier_measure = 0

    def __init__(
        self,
        df: Any,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        given, matrix = one_matrix(covariance_matrix, precision_matrix, scale_tril)
        df = df if is_tensor(df) else as_dtype(df, matrix.dtype)
        batch = broadcast_shape(df.shape, matrix.shape[:-2])
        self.df = spread(df, batch)
        if not everywhere(df > matrix.shape[-1] - 1):
            raise ValueError(f"Wishart needs df above {matrix.shape[-1] - 1}, not {df}")
        self._set_covariance(given, batch, 2, validate_args)

    def _scaled(self, factor: Tensor) -> Tensor:
        return factor[..., None, None] * self.covariance_matrix

    @property
    def variance(self) -> Tensor:
        spreads = diagonal_of(self.covariance_matrix)
        return self.df[..., None, None] * (
            square(self.covariance_matrix) + spreads.unsqueeze(-1) * spreads.unsqueeze(-2)
        )

    def _degrees(self) -> Tensor:
        return self.df.unsqueeze(-1) - arange(self._size, dtype=self._unbroadcasted_scale_tril.dtype)

    def _bartlett_sampling(self, sample_shape: Shape = ()) -> Tensor:
        diagonal = clamp(sqrt(Chi2(self._degrees(), False).rsample(sample_shape)), min=finfo(self.df.dtype).eps)
        below = _standard_normal([*diagonal.shape[:-1], self._size * (self._size - 1) // 2], diagonal.dtype)
        return gram(matmul(self._unbroadcasted_scale_tril, diag_embed(diagonal) + vec_to_tril_matrix(below, -1)))

    def rsample(self, sample_shape: Shape = (), max_try_correction: int | None = None) -> Tensor:
        def valid(samples: Tensor) -> Tensor:
            return all_over(reshape(self.support.check(samples), [samples.shape[0], -1]), 1)

        samples = reshape(self._bartlett_sampling(sample_shape), [-1, *self._extended_shape()])
        # torch draws its valid samples a second time, and from then on those that came out singular.
        pending = nonzero(valid(samples))[:, 0]
        for _ in range(10 if max_try_correction is None else max_try_correction):
            if not pending.shape[0]:
                break
            fresh = self._bartlett_sampling(pending.shape)
            samples, pending = index_copy(samples, 0, pending, fresh), masked_select(pending, ~valid(fresh))
        return reshape(samples, self._extended_shape(sample_shape))

    def _log_volume(self) -> Tensor:
        scale = self._size * math.log(2) / 2 + half_log_det(self._unbroadcasted_scale_tril)
        return self.df * scale + mvlgamma(self.df / 2, self._size)

    def log_prob(self, value: Tensor) -> Tensor:
        trace = diagonal_of(cholesky_solve(self._checked(value), self._unbroadcasted_scale_tril)).sum(-1)
        return ((self.df - self._size - 1) * linalg.slogdet(value).logabsdet - trace) / 2 - self._log_volume()

    def entropy(self) -> Tensor:
        log_det = 2 * half_log_det(self._unbroadcasted_scale_tril)
        mean_log_det = digamma(self._degrees() / 2).sum(-1) + self._size * math.log(2) + log_det
        return self._log_volume() + (self.df * self._size - (self.df - self._size - 1) * mean_log_det) / 2

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        x, y = natural_params
        half_df = y + (self._size + 1) / 2
        return mvlgamma(half_df, self._size) - half_df * linalg.slogdet(-x).logabsdet
