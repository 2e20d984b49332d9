"""The F distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import log, log1p, square, where
from . import constraints
from ._tensors import Shape, above_zero, log_beta
from .distribution import Distribution
from .gamma import Gamma

__all__ = ["FisherSnedecor"]


class FisherSnedecor(Distribution):
    arg_constraints = {"df1": constraints.positive, "df2": constraints.positive}
    support = constraints.positive
    has_rsample = True
    mean = property(lambda self: self.df2 / where(self.df2 > 2, self.df2 - 2, math.nan))
    mode = property(lambda self: where(self.df1 > 2, (1 - 2 / self.df1) * self.df2 / (self.df2 + 2), math.nan))
    df1: Tensor
    df2: Tensor

    def __init__(self, df1: Any, df2: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, df1=df1, df2=df2)

    @property
    def variance(self) -> Tensor:
        return (
            2 * square(self.mean) * (self.df1 + self.df2 - 2) / (self.df1 * where(self.df2 > 4, self.df2 - 4, math.nan))
        )

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        above, below = (Gamma(df / 2, df, False).rsample(sample_shape) for df in (self.df1, self.df2))
        return above_zero(above / above_zero(below))

    def log_prob(self, value: Tensor) -> Tensor:
        first, second, ratio = self.df1 / 2, self.df2 / 2, self.df1 / self.df2
        kernel = (first - 1) * log(self._checked(value)) - (first + second) * log1p(ratio * value)
        return kernel + first * log(ratio) - log_beta(first, second)
