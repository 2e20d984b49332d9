"""The Cauchy distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._core.random import draw
from .._functions import atan, log, log1p, square, tan
from . import constraints
from ._tensors import Shape, constant
from .distribution import Distribution

__all__ = ["Cauchy"]


class Cauchy(Distribution):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True
    mean = property(lambda self: constant(self.loc, math.nan))
    mode = property(lambda self: self.loc)
    variance = property(lambda self: constant(self.loc, math.inf))
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, loc=loc, scale=scale)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return (
            self.loc
            + draw("cauchy", list(self._extended_shape(sample_shape)), self.loc.dtype, median=0.0, sigma=1.0)
            * self.scale
        )

    def log_prob(self, value: Tensor) -> Tensor:
        return -log(math.pi * self.scale) - log1p(square((self._checked(value) - self.loc) / self.scale))

    def cdf(self, value: Tensor) -> Tensor:
        return 0.5 + atan((self._checked(value) - self.loc) / self.scale) / math.pi

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * tan(math.pi * (value - 0.5))

    def entropy(self) -> Tensor:
        return log(4 * math.pi * self.scale)
