"""The Pareto distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import clamp, log, reciprocal, square
from . import constraints
from .exponential import Exponential
from .transformed_distribution import TransformedDistribution
from .transforms import AffineTransform, ExpTransform

__all__ = ["Pareto"]


class Pareto(TransformedDistribution):
    arg_constraints = {"alpha": constraints.positive, "scale": constraints.positive}
    support = constraints.dependent_property(
        lambda self: constraints.greater_than_eq(self.scale), is_discrete=False, event_dim=0
    )
    mean = property(lambda self: self.scale * self.alpha / clamp(self.alpha - 1, min=0))
    mode = property(lambda self: self.scale)
    variance = property(lambda self: square(self.mean) / (self.alpha * clamp(self.alpha - 2, min=0)))
    scale: Tensor
    alpha: Tensor

    def __init__(self, scale: Any, alpha: Any, validate_args: bool | None = None) -> None:
        scale, alpha = self._own_parameters(scale=scale, alpha=alpha)
        super().__init__(Exponential(alpha, validate_args), [ExpTransform(), AffineTransform(0, scale)], validate_args)

    def entropy(self) -> Tensor:
        return 1 + reciprocal(self.alpha) + log(self.scale / self.alpha)
