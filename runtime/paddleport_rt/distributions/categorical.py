"""The categorical distribution."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core.dims import broadcast_shape
from .._core.dtypes import Tensor, cast
from .._core.moves import beside
from .._functions import arange, argmax, clamp, finfo, full, gather, logsumexp, multinomial, reshape, transpose
from . import constraints
from ._odds import Odds
from ._tensors import Shape, normalized, spread

__all__ = ["Categorical"]


class Categorical(Odds):
    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    support = constraints.dependent_property(
        lambda self: constraints.integer_interval(0, self._num_events - 1), is_discrete=True, event_dim=0
    )
    has_enumerate_support = True
    _is_binary = False
    mean = variance = property(
        lambda self: beside(full(self.batch_shape, math.nan, dtype=self.probs.dtype), self.probs)
    )
    mode = property(lambda self: argmax(self.probs, -1))

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        name, given = self._choose(probs, logits)
        if not given.ndim:
            raise ValueError(f"`{name}` parameter must be at least one-dimensional.")
        self._param = given - logsumexp(given, -1, True) if probs is None else normalized(given)
        setattr(self, name, self._param)
        self._num_events = given.shape[-1]
        super().__init__(given.shape[:-1], (), validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        probs, count = self.probs, math.prod(sample_shape)
        drawn = multinomial(probs if probs.ndim == 2 else reshape(probs, [-1, self._num_events]), count, True)
        return reshape(drawn if count == 1 else transpose(drawn, 0, 1), self._extended_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        index = cast(self._checked(value), paddle.int64)
        logits = self.logits
        if index.shape != logits.shape[:-1]:
            shape = broadcast_shape(index.shape, self.batch_shape)
            logits, index = spread(logits, [*shape, self._num_events]), spread(index, shape)
        return gather(logits, -1, index.unsqueeze(-1)).squeeze(-1)

    def entropy(self) -> Tensor:
        return -(self.probs * clamp(self.logits, min=finfo(self.logits.dtype).min)).sum(-1)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(beside(arange(self._num_events), self._param), expand)
