"""The multinomial distribution."""

from __future__ import annotations

import math
from typing import Any

from .._core.dtypes import Tensor, cast
from .._functions import eq, exp, lgamma, movedim, scatter_add, where, zeros
from . import constraints
from ._odds import OverCategories
from ._tensors import Shape, constant
from .binomial import Binomial
from .categorical import Categorical

__all__ = ["Multinomial"]


class Multinomial(OverCategories):
    support = constraints.dependent_property(
        lambda self: constraints.multinomial(self.total_count), is_discrete=True, event_dim=1
    )
    mean = property(lambda self: self.probs * self.total_count)
    variance = property(lambda self: self.mean * (1 - self.probs))

    def __init__(
        self, total_count: Any = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("inhomogeneous total_count is not supported")
        self.total_count = total_count
        self._set_categories(Categorical(probs, logits), validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        drawn = movedim(self._categorical.sample([self.total_count, *sample_shape]), 0, -1)
        counts = zeros(self._extended_shape(sample_shape), dtype=drawn.dtype)
        return cast(scatter_add(counts, -1, drawn, constant(drawn, 1)), self._param.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        counts = self._checked(value)
        logits = where(eq(counts, 0) & (self.logits == -math.inf), 0.0, self.logits)
        return lgamma(counts.sum(-1) + 1) - lgamma(counts + 1).sum(-1) + (logits * counts).sum(-1)

    def entropy(self) -> Tensor:
        marginal = Binomial(self.total_count, self.probs)
        counts = marginal.enumerate_support(False)
        mean_log_factorials = (exp(marginal.log_prob(counts)) * lgamma(counts + 1)).sum([0, -1])
        return self.total_count * self._categorical.entropy() - math.lgamma(self.total_count + 1) + mean_log_factorials
