"""Student's t distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import digamma, lgamma, log, log1p, rsqrt, square, where
from . import constraints
from ._tensors import Shape
from .chi2 import Chi2
from .distribution import Distribution
from .utils import _standard_normal

__all__ = ["StudentT"]


class StudentT(Distribution):
    arg_constraints = {"df": constraints.positive, "loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True
    mean = property(lambda self: where(self.df > 1, self.loc, math.nan))
    mode = property(lambda self: self.loc)
    df: Tensor
    loc: Tensor
    scale: Tensor

    def __init__(self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, df=df, loc=loc, scale=scale)

    @property
    def variance(self) -> Tensor:
        finite = square(self.scale) * self.df / where(self.df > 2, self.df - 2, 1.0)
        return where(self.df > 1, where(self.df > 2, finite, math.inf), math.nan)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = _standard_normal(self._extended_shape(sample_shape), self.df.dtype)
        return self.loc + self.scale * noise * rsqrt(Chi2(self.df, False).rsample(sample_shape) / self.df)

    def _log_width(self) -> Tensor:
        return log(self.scale) + 0.5 * log(math.pi * self.df) + lgamma(self.df / 2) - lgamma((self.df + 1) / 2)

    def log_prob(self, value: Tensor) -> Tensor:
        distance = (self._checked(value) - self.loc) / self.scale
        return -(self.df + 1) / 2 * log1p(square(distance) / self.df) - self._log_width()

    def entropy(self) -> Tensor:
        return self._log_width() + (self.df + 1) / 2 * (digamma((self.df + 1) / 2) - digamma(self.df / 2))
