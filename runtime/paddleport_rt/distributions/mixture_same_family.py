"""A mixture whose components are the last batch dimension of one distribution."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._functions import gather, log_softmax, logsumexp, reshape, square
from . import constraints
from ._tensors import Shape, spread
from .categorical import Categorical
from .distribution import Distribution

__all__ = ["MixtureSameFamily"]


class MixtureSameFamily(Distribution):
    arg_constraints: Any = {}
    _batched = ("_component_distribution",)
    mixture_distribution = property(lambda self: self._mixture_distribution)
    component_distribution = property(lambda self: self._component_distribution)
    support = constraints.dependent_property(
        lambda self: constraints.MixtureSameFamilyConstraint(self._component_distribution.support)
    )
    mean = property(lambda self: self._average(self._component_distribution.mean))

    def __init__(
        self, mixture_distribution: Categorical, component_distribution: Distribution, validate_args: bool | None = None
    ) -> None:
        if not isinstance(mixture_distribution, Categorical) or not isinstance(component_distribution, Distribution):
            raise ValueError("A mixture needs a Categorical for its weights and a Distribution for its components")
        *batch, count = component_distribution.batch_shape
        pairs = zip(reversed(mixture_distribution.batch_shape), reversed(batch))
        if (
            any(1 not in pair and pair[0] != pair[1] for pair in pairs)
            or mixture_distribution.logits.shape[-1] != count
        ):
            raise ValueError(
                f"Weights of shape {mixture_distribution.param_shape} do not fit components of shape {[*batch, count]}"
            )
        self._mixture_distribution, self._component_distribution = mixture_distribution, component_distribution
        self._num_component, self._event_ndims = count, len(component_distribution.event_shape)
        super().__init__(batch, component_distribution.event_shape, validate_args)

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        new = super().expand(batch_shape, _instance)
        new._mixture_distribution = self._mixture_distribution.expand(batch_shape)
        return new

    def _pad(self, x: Tensor) -> Tensor:
        return x.unsqueeze(-1 - self._event_ndims)

    def _average(self, per_component: Tensor) -> Tensor:
        weights = self._mixture_distribution.probs
        return (reshape(weights, [*weights.shape, *[1] * self._event_ndims]) * per_component).sum(
            -1 - self._event_ndims
        )

    @property
    def variance(self) -> Tensor:
        components = self._component_distribution
        return self._average(components.variance + square(components.mean - self._pad(self.mean)))

    def cdf(self, x: Tensor) -> Tensor:
        return (self._component_distribution.cdf(self._pad(x)) * self._mixture_distribution.probs).sum(-1)

    def log_prob(self, x: Tensor) -> Tensor:
        per_component = self._component_distribution.log_prob(self._pad(self._checked(x)))
        return logsumexp(per_component + log_softmax(self._mixture_distribution.logits, -1), -1)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            chosen = self._mixture_distribution.sample(sample_shape)
            candidates = self._component_distribution.sample(sample_shape)
            dim = len(sample_shape) + len(self.batch_shape)
            index = reshape(chosen, [*chosen.shape, *[1] * (self._event_ndims + 1)])
            return gather(candidates, dim, spread(index, [*chosen.shape, 1, *self.event_shape])).squeeze(dim)

    def __repr__(self) -> str:
        return f"MixtureSameFamily(\n  {self._mixture_distribution},\n  {self._component_distribution})"
