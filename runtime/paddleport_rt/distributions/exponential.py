"""The exponential distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._core.random import draw
from .._functions import expm1, log, log1p, reciprocal, square
from . import constraints
from ._tensors import Shape, constant
from .exp_family import ExponentialFamily

__all__ = ["Exponential"]


class Exponential(ExponentialFamily):
    arg_constraints = {"rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    mean = stddev = property(lambda self: reciprocal(self.rate))
    mode = property(lambda self: constant(self.rate, 0))
    variance = property(lambda self: reciprocal(square(self.rate)))
    _natural_params = property(lambda self: (-self.rate,))
    _mean_carrier_measure = 0
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, rate=rate)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return draw("exponential", list(self._extended_shape(sample_shape)), self.rate.dtype, lambd=1.0) / self.rate

    def log_prob(self, value: Tensor) -> Tensor:
        return log(self.rate) - self.rate * self._checked(value)

    def cdf(self, value: Tensor) -> Tensor:
        return -expm1(-self.rate * self._checked(value))

    def icdf(self, value: Tensor) -> Tensor:
        return -log1p(-value) / self.rate

    def entropy(self) -> Tensor:
        return 1 - log(self.rate)

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        return -log(-natural_params[0])
