"""The Kumaraswamy distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import digamma, exp, log, log1p, reciprocal, square, where
from . import constraints
from ._tensors import EULER_GAMMA, constant, log_beta
from .transformed_distribution import TransformedDistribution
from .transforms import AffineTransform, PowerTransform
from .uniform import Uniform

__all__ = ["Kumaraswamy"]


class Kumaraswamy(TransformedDistribution):
    arg_constraints = {"concentration1": constraints.positive, "concentration0": constraints.positive}
    support = constraints.unit_interval
    has_rsample = True
    mean = property(lambda self: self._moment(1))
    variance = property(lambda self: self._moment(2) - square(self.mean))
    concentration1: Tensor
    concentration0: Tensor

    def __init__(self, concentration1: Any, concentration0: Any, validate_args: bool | None = None) -> None:
        a, b = self._own_parameters(concentration1=concentration1, concentration0=concentration0)
        steps = [PowerTransform(reciprocal(b)), AffineTransform(1.0, -1.0), PowerTransform(reciprocal(a))]
        super().__init__(Uniform(constant(b, 0), 1, validate_args), steps, validate_args)

    def _moment(self, order: int) -> Tensor:
        return self.concentration0 * exp(log_beta(1 + order / self.concentration1, self.concentration0))

    @property
    def mode(self) -> Tensor:
        """As in torch, this is NaN wherever a concentration is not 1."""
        a, b = self.concentration1, self.concentration0
        return where((a < 1) | (b < 1), math.nan, exp(log1p(-b) / b - log1p(-a * b)))

    def entropy(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return 1 - 1 / b + (1 - 1 / a) * (digamma(b + 1) + EULER_GAMMA) - log(a * b)
