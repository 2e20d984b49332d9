"""The LKJ distribution of Cholesky factors of correlation matrices (Lewandowski et al., 2009)."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._core.moves import beside
from .._functions import arange, clamp, diag_embed, lgamma, log, mvlgamma, norm, sqrt, square, tril
from . import constraints
from ._tensors import Shape, above_zero, diagonal_of
from .beta import Beta
from .distribution import Distribution
from .utils import _standard_normal, broadcast_all

__all__ = ["LKJCholesky"]


class LKJCholesky(Distribution):
    arg_constraints = {"concentration": constraints.positive}
    support = constraints.corr_cholesky
    _batched = ("concentration",)

    def __init__(self, dim: Any, concentration: Any = 1.0, validate_args: bool | None = None) -> None:
        if dim < 2:
            raise ValueError(f"LKJCholesky needs dim >= 2, not {dim}")
        self.dim, (self.concentration,) = dim, broadcast_all(concentration)
        super().__init__(self.concentration.shape, (dim, dim), validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Below the diagonal, each row has a random direction and a beta distributed squared length."""
        earlier = beside(clamp(arange(self.dim, dtype=self.concentration.dtype) - 1, min=0), self.concentration)
        lengths = Beta(earlier + 0.5, self.concentration.unsqueeze(-1) + (self.dim - 2 - earlier) / 2).sample(
            sample_shape
        )
        directions = tril(_standard_normal(self._extended_shape(sample_shape), lengths.dtype), -1)
        below = sqrt(lengths).unsqueeze(-1) * directions / above_zero(norm(directions, dim=-1, keepdim=True))
        return below + diag_embed(sqrt(above_zero(1 - square(below).sum(-1))))

    def log_prob(self, value: Tensor) -> Tensor:
        rows = self.dim - 1
        exponents = 2 * self.concentration.unsqueeze(-1) + arange(rows - 3, -3, -1, dtype=self.concentration.dtype)
        shape = self.concentration + rows / 2
        log_volume = rows * (math.log(math.pi) / 2 - lgamma(shape)) + mvlgamma(shape - 0.5, rows)
        return (exponents * log(diagonal_of(self._checked(value))[..., 1:])).sum(-1) - log_volume
