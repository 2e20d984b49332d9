"""The categorical distribution relaxed to be continuous (Maddison et al., 2017)."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor
from .._functions import log, logsumexp
from . import constraints
from ._odds import OverCategories
from ._tensors import Shape, uniform
from .categorical import Categorical
from .transformed_distribution import TransformedDistribution
from .transforms import ExpTransform
from .utils import clamp_probs

__all__ = ["ExpRelaxedCategorical", "RelaxedOneHotCategorical"]


class ExpRelaxedCategorical(OverCategories):
    support = constraints.real_vector
    has_rsample = True

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        self._set_categories(Categorical(probs, logits), validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        gumbels = -log(-log(clamp_probs(uniform(self._extended_shape(sample_shape), self.logits))))
        scores = (self.logits + gumbels) / self.temperature
        return scores - logsumexp(scores, -1, True)

    def log_prob(self, value: Tensor) -> Tensor:
        count, scores = self.event_shape[0], self.logits - self._checked(value) * self.temperature
        return (scores - logsumexp(scores, -1, True)).sum(-1) + math.lgamma(count) + (count - 1) * log(self.temperature)


class RelaxedOneHotCategorical(TransformedDistribution):
    arg_constraints = OverCategories.arg_constraints
    support = constraints.simplex
    has_rsample = True
    temperature = property(lambda self: self.base_dist.temperature)
    logits = property(lambda self: self.base_dist.logits)
    probs = property(lambda self: self.base_dist.probs)

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(
            ExpRelaxedCategorical(temperature, probs, logits, validate_args), ExpTransform(), validate_args
        )
