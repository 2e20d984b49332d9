"""The Bernoulli distribution relaxed to be continuous (Maddison et al., 2017)."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import Tensor
from .._functions import log
from ..nn.functional import logsigmoid
from . import constraints
from ._odds import BINARY_CONSTRAINTS, Odds
from ._tensors import Shape, uniform
from .transformed_distribution import TransformedDistribution
from .transforms import SigmoidTransform
from .utils import probs_to_logits

__all__ = ["LogitRelaxedBernoulli", "RelaxedBernoulli"]


class LogitRelaxedBernoulli(Odds):
    arg_constraints = BINARY_CONSTRAINTS
    support = constraints.real

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        self._set_odds(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = uniform(self._extended_shape(sample_shape), self.probs)
        return (probs_to_logits(noise, True) + probs_to_logits(self.probs, True)) / self.temperature

    def log_prob(self, value: Tensor) -> Tensor:
        gap = self.logits - self._checked(value) * self.temperature
        return log(self.temperature) + logsigmoid(gap) + logsigmoid(-gap)


class RelaxedBernoulli(TransformedDistribution):
    arg_constraints = BINARY_CONSTRAINTS
    support = constraints.unit_interval
    has_rsample = True
    temperature = property(lambda self: self.base_dist.temperature)
    logits = property(lambda self: self.base_dist.logits)
    probs = property(lambda self: self.base_dist.probs)

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(LogitRelaxedBernoulli(temperature, probs, logits), SigmoidTransform(), validate_args)
