"""The generalized Pareto distribution."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .._core.dtypes import Tensor
from .._functions import exp, expm1, log, log1p, square, where
from . import constraints
from ._tensors import Shape, uniform
from .distribution import Distribution

__all__ = ["GeneralizedPareto"]


class GeneralizedPareto(Distribution):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive, "concentration": constraints.real}
    has_rsample = True
    mean = property(lambda self: self.loc + self.scale / self._margin(1))
    mode = property(lambda self: self.loc)
    variance = property(lambda self: square(self.scale / self._margin(1)) / self._margin(2))
    loc: Tensor
    scale: Tensor
    concentration: Tensor

    def __init__(self, loc: Any, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, loc=loc, scale=scale, concentration=concentration)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> Any:
        return constraints.interval(
            self.loc, where(self.concentration < 0, self.loc - self.scale / self.concentration, math.inf)
        )

    def _margin(self, order: int) -> Tensor:
        """NaN where the moment of that order does not exist."""
        margin = 1 - order * self.concentration
        return where(margin > 0, margin, math.nan)

    def _bend(self, curve: Callable[[Tensor], Tensor], value: Tensor) -> Tensor:
        """`curve(concentration * value) / concentration`, which at concentration zero is the value."""
        flat = abs(self.concentration) <= 1e-8
        shape = where(flat, 1.0, self.concentration)
        return where(flat, value, curve(shape * value) / shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.icdf(uniform(self._extended_shape(sample_shape), self.loc))

    def log_survival_function(self, value: Tensor) -> Tensor:
        return -self._bend(log1p, (self._checked(value) - self.loc) / self.scale)

    def log_prob(self, value: Tensor) -> Tensor:
        return (1 + self.concentration) * self.log_survival_function(value) - log(self.scale)

    def log_cdf(self, value: Tensor) -> Tensor:
        return log1p(-exp(self.log_survival_function(value)))

    def cdf(self, value: Tensor) -> Tensor:
        return -expm1(self.log_survival_function(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * self._bend(expm1, -log1p(-value))

    def entropy(self) -> Tensor:
        return log(self.scale) + self.concentration + 1
