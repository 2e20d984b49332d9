"""The absolute value of a distribution that is symmetric about zero."""

from __future__ import annotations

import math

from .._core.dtypes import Tensor
from .._functions import ge, where
from . import constraints
from ._tensors import constant
from .transformed_distribution import TransformedDistribution


class Folded(TransformedDistribution):
    arg_constraints = {"scale": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    scale = property(lambda self: self.base_dist.scale)
    mode = property(lambda self: constant(self.scale, 0))

    def log_prob(self, value: Tensor) -> Tensor:
        return where(ge(self._checked(value), 0), self.base_dist.log_prob(value) + math.log(2), -math.inf)

    def cdf(self, value: Tensor) -> Tensor:
        return 2 * self.base_dist.cdf(self._checked(value)) - 1

    def icdf(self, prob: Tensor) -> Tensor:
        return self.base_dist.icdf((prob + 1) / 2)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - math.log(2)
