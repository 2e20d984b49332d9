"""The geometric distribution: failures before the first success."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import eq, finfo, floor, log, log1p, reciprocal, where
from ..nn.functional import binary_cross_entropy_with_logits
from . import constraints
from ._odds import BINARY_CONSTRAINTS, Odds
from ._tensors import Shape, constant, everywhere, uniform

__all__ = ["Geometric"]


class Geometric(Odds):
    arg_constraints = BINARY_CONSTRAINTS
    support = constraints.nonnegative_integer
    mean = property(lambda self: reciprocal(self.probs) - 1)
    mode = property(lambda self: constant(self.probs, 0))
    variance = property(lambda self: self.mean / self.probs)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._set_odds(probs, logits, validate_args)
        if self._validate_args and probs is not None and not everywhere(self.probs > 0):
            raise ValueError(
                f"Expected parameter probs of {self!r} to be positive but found invalid values:\n{self.probs}"
            )

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        share = uniform(self._extended_shape(sample_shape), self.probs, finfo(self.probs.dtype).tiny)
        return floor(log(share) / log1p(-self.probs.detach()))

    def log_prob(self, value: Tensor) -> Tensor:
        certain = eq(self._checked(value), 0) & (self.probs == 1)
        return value * log1p(-where(certain, 0.0, self.probs)) + log(self.probs)

    def entropy(self) -> Tensor:
        return binary_cross_entropy_with_logits(self.logits, self.probs, reduction="none") / self.probs
