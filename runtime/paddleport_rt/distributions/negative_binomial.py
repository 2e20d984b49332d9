"""The negative binomial distribution: successes before a number of failures."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import clamp, exp, floor, lgamma, poisson, sigmoid, where
from ..nn.functional import logsigmoid
from . import constraints
from ._odds import Odds
from ._tensors import Shape
from .gamma import Gamma

__all__ = ["NegativeBinomial"]


class NegativeBinomial(Odds):
    arg_constraints = {
        "total_count": constraints.greater_than_eq(0),
        "probs": constraints.half_open_interval(0.0, 1.0),
        "logits": constraints.real,
    }
    support = constraints.nonnegative_integer
    mean = property(lambda self: self.total_count * exp(self.logits))
    mode = property(lambda self: clamp(floor((self.total_count - 1) * exp(self.logits)), min=0))
    variance = property(lambda self: self.mean / sigmoid(-self.logits))
    total_count: Tensor

    def __init__(
        self, total_count: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._set_odds(probs, logits, validate_args, total_count=total_count)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return poisson(Gamma(self.total_count, exp(-self.logits), False).sample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        failures, hits = self.total_count, self._checked(value)
        ways = where(failures + hits == 0, 0.0, lgamma(failures + hits) - lgamma(hits + 1.0) - lgamma(failures))
        return ways + failures * logsigmoid(-self.logits) + hits * logsigmoid(self.logits)
