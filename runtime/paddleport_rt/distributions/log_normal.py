"""The log-normal distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import exp, expm1, square
from . import constraints
from .normal import Normal
from .transformed_distribution import TransformedDistribution
from .transforms import ExpTransform

__all__ = ["LogNormal"]


class LogNormal(TransformedDistribution):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.positive
    has_rsample = True
    loc = property(lambda self: self.base_dist.loc)
    scale = property(lambda self: self.base_dist.scale)
    mean = property(lambda self: exp(self.loc + square(self.scale) / 2))
    mode = property(lambda self: exp(self.loc - square(self.scale)))
    variance = property(lambda self: square(self.mean) * expm1(square(self.scale)))

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc
