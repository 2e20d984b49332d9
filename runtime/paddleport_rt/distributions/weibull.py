"""The Weibull distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import exp, lgamma, log, reciprocal, square
from .._functions import pow as power
from . import constraints
from ._tensors import EULER_GAMMA, constant
from .exponential import Exponential
from .transformed_distribution import TransformedDistribution
from .transforms import AffineTransform, PowerTransform

__all__ = ["Weibull"]


class Weibull(TransformedDistribution):
    arg_constraints = {"scale": constraints.positive, "concentration": constraints.positive}
    support = constraints.positive
    concentration_reciprocal = property(lambda self: reciprocal(self.concentration))
    mean = property(lambda self: self._moment(1))
    mode = property(
        lambda self: self.scale * power((self.concentration - 1) / self.concentration, self.concentration_reciprocal)
    )
    variance = property(lambda self: self._moment(2) - square(self.mean))
    scale: Tensor
    concentration: Tensor

    def __init__(self, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        scale, concentration = self._own_parameters(scale=scale, concentration=concentration)
        steps = [PowerTransform(reciprocal(concentration)), AffineTransform(0, scale)]
        super().__init__(Exponential(constant(scale, 1), validate_args), steps, validate_args)

    def _moment(self, order: int) -> Tensor:
        return power(self.scale, order) * exp(lgamma(1 + order / self.concentration))

    def entropy(self) -> Tensor:
        return 1 + EULER_GAMMA * (1 - self.concentration_reciprocal) + log(self.scale / self.concentration)
