"""The Bernoulli distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor, cast
from .._core.moves import beside
from .._functions import arange, bernoulli, exp, log1p, logit, where
from ..nn.functional import binary_cross_entropy_with_logits
from . import constraints
from ._odds import BINARY_CONSTRAINTS, Odds
from ._tensors import Shape, spread
from .exp_family import ExponentialFamily
from .utils import broadcast_all

__all__ = ["Bernoulli"]


class Bernoulli(Odds, ExponentialFamily):
    arg_constraints = BINARY_CONSTRAINTS
    support = constraints.boolean
    has_enumerate_support = True
    mean = property(lambda self: self.probs)
    mode = property(lambda self: where(self.probs == 0.5, math.nan, cast(self.probs > 0.5, self.probs.dtype)))
    variance = property(lambda self: self.probs * (1 - self.probs))
    _natural_params = property(lambda self: (logit(self.probs),))
    _mean_carrier_measure = 0

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._set_odds(probs, logits, validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return bernoulli(spread(self.probs.detach(), self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return -binary_cross_entropy_with_logits(*broadcast_all(self.logits, self._checked(value)), reduction="none")

    def entropy(self) -> Tensor:
        return binary_cross_entropy_with_logits(self.logits, self.probs, reduction="none")

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(beside(arange(2, dtype=self._param.dtype), self._param), expand)

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        return log1p(exp(natural_params[0]))
