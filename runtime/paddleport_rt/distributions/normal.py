"""The normal distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import erf, erfinv, log, normal, square
from . import constraints
from ._tensors import LOG_2PI, Shape, spread
from .exp_family import ExponentialFamily
from .utils import _standard_normal

__all__ = ["Normal"]


class Normal(ExponentialFamily):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True
    mean = mode = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: square(self.stddev))
    _natural_params = property(lambda self: (self.loc / square(self.scale), -0.5 / square(self.scale)))
    _mean_carrier_measure = 0
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, loc=loc, scale=scale)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return normal(spread(self.loc.detach(), shape), spread(self.scale.detach(), shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.loc + _standard_normal(self._extended_shape(sample_shape), self.loc.dtype) * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        return -0.5 * square((self._checked(value) - self.loc) / self.scale) - log(self.scale) - 0.5 * LOG_2PI

    def cdf(self, value: Tensor) -> Tensor:
        return 0.5 * (1 + erf((self._checked(value) - self.loc) / (self.scale * math.sqrt(2))))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * math.sqrt(2) * erfinv(2 * value - 1)

    def entropy(self) -> Tensor:
        return log(self.scale) + 0.5 * (1 + LOG_2PI)

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        x, y = natural_params
        return 0.5 * log(-math.pi / y) - square(x) / (4 * y)
