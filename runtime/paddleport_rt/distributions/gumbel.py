"""The Gumbel distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import exp, finfo, log, square
from . import constraints
from ._tensors import EULER_GAMMA, constant
from .transformed_distribution import TransformedDistribution
from .transforms import AffineTransform, ExpTransform
from .uniform import Uniform

__all__ = ["Gumbel"]


class Gumbel(TransformedDistribution):
    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    mean = property(lambda self: self.loc + EULER_GAMMA * self.scale)
    mode = property(lambda self: self.loc)
    variance = property(lambda self: square(math.pi * self.scale) / 6)
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        loc, scale = self._own_parameters(loc=loc, scale=scale)
        limits = finfo(loc.dtype)
        steps = [ExpTransform().inv, AffineTransform(0, -1), ExpTransform().inv, AffineTransform(loc, -scale)]
        super().__init__(Uniform(constant(loc, limits.tiny), 1 - limits.eps, validate_args), steps, validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        below = (self.loc - self._checked(value)) / self.scale
        return below - exp(below) - log(self.scale)

    def entropy(self) -> Tensor:
        return log(self.scale) + (1 + EULER_GAMMA)
