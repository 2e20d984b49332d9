"""The binomial distribution."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._core.moves import beside
from .._functions import amax, arange, binomial, exp, floor, lgamma, minimum
from . import constraints
from ._odds import BINARY_CONSTRAINTS, Odds
from ._tensors import Shape, everywhere, log_one_plus_exp, spread

__all__ = ["Binomial"]


class Binomial(Odds):
    arg_constraints = {"total_count": constraints.nonnegative_integer, **BINARY_CONSTRAINTS}
    support = constraints.dependent_property(
        lambda self: constraints.integer_interval(0, self.total_count), is_discrete=True, event_dim=0
    )
    has_enumerate_support = True
    mean = property(lambda self: self.total_count * self.probs)
    mode = property(lambda self: minimum(floor((self.total_count + 1) * self.probs), self.total_count))
    variance = property(lambda self: self.mean * (1 - self.probs))
    total_count: Tensor

    def __init__(
        self, total_count: Any = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._set_odds(probs, logits, validate_args, total_count=total_count)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return binomial(spread(self.total_count.detach(), shape), spread(self.probs.detach(), shape))

    def log_prob(self, value: Tensor) -> Tensor:
        total, hits = self.total_count, self._checked(value)
        ways = lgamma(total + 1) - lgamma(hits + 1) - lgamma(total - hits + 1)
        return ways + hits * self.logits - total * log_one_plus_exp(self.logits)

    def entropy(self) -> Tensor:
        log_probs = self.log_prob(self.enumerate_support(False))
        return -(exp(log_probs) * log_probs).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        total = int(amax(self.total_count))
        if not everywhere(self.total_count == total):
            raise NotImplementedError("Inhomogeneous total count not supported by `enumerate_support`.")
        return self._enumerated(beside(arange(total + 1, dtype=self._param.dtype), self._param), expand)
