"""The inverse gamma distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._core.promotion import as_dtype
from .._functions import digamma, lgamma, log, square, where
from . import constraints
from .gamma import Gamma
from .transformed_distribution import TransformedDistribution
from .transforms import PowerTransform

__all__ = ["InverseGamma"]


class InverseGamma(TransformedDistribution):
    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}
    support = constraints.positive
    has_rsample = True
    concentration = property(lambda self: self.base_dist.concentration)
    rate = property(lambda self: self.base_dist.rate)
    mean = property(lambda self: where(self.concentration > 1, self.rate / (self.concentration - 1), math.inf))
    mode = property(lambda self: self.rate / (self.concentration + 1))

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        base = Gamma(concentration, rate, validate_args)
        super().__init__(base, PowerTransform(as_dtype(-1, base.rate.dtype)), validate_args)

    @property
    def variance(self) -> Tensor:
        shape = self.concentration
        return where(shape > 2, square(self.rate / (shape - 1)) / (shape - 2), math.inf)

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape + lgamma(shape) - (shape + 1) * digamma(shape) + log(self.rate)
