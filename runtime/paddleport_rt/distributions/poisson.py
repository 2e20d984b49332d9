"""The Poisson distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import exp, floor, lgamma, log, poisson, xlogy
from . import constraints
from ._tensors import Shape, spread
from .exp_family import ExponentialFamily
from .utils import broadcast_all

__all__ = ["Poisson"]


class Poisson(ExponentialFamily):
    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    mean = variance = property(lambda self: self.rate)
    mode = property(lambda self: floor(self.rate))
    _natural_params = property(lambda self: (log(self.rate),))
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, rate=rate)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return poisson(spread(self.rate.detach(), self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        rate, count = broadcast_all(self.rate, self._checked(value))
        return xlogy(count, rate) - rate - lgamma(count + 1)

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        return exp(natural_params[0])
