"""The Laplace distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import expm1, finfo, log, log1p, sign, square
from . import constraints
from ._tensors import Shape, uniform
from .distribution import Distribution

__all__ = ["Laplace"]


class Laplace(Distribution):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: 2 * square(self.scale))
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, loc=loc, scale=scale)

    def _from_signed_share(self, share: Tensor) -> Tensor:
        return self.loc - self.scale * sign(share) * log1p(-abs(share))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._from_signed_share(
            uniform(self._extended_shape(sample_shape), self.loc, finfo(self.loc.dtype).eps - 1)
        )

    def log_prob(self, value: Tensor) -> Tensor:
        return -abs(self._checked(value) - self.loc) / self.scale - log(2 * self.scale)

    def cdf(self, value: Tensor) -> Tensor:
        offset = self._checked(value) - self.loc
        return 0.5 - 0.5 * sign(offset) * expm1(-abs(offset) / self.scale)

    def icdf(self, value: Tensor) -> Tensor:
        return self._from_signed_share(2 * value - 1)

    def entropy(self) -> Tensor:
        return log(2 * math.e * self.scale)
