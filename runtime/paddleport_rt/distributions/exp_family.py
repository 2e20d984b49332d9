"""Exponential families, whose entropy and divergences follow from the log normalizer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import autograd
from .._core.dtypes import Tensor
from .distribution import Distribution, _undefined
from .utils import _sum_rightmost

__all__ = ["ExponentialFamily"]


class ExponentialFamily(Distribution):
    _natural_params: Any = _undefined("_natural_params")
    _mean_carrier_measure: Any = _undefined("_mean_carrier_measure")

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        raise NotImplementedError

    def _tangent_at(self, point: Sequence[Any], event_dim: int | None = None) -> Tensor:
        """The log normalizer's tangent plane at this distribution's natural parameters, evaluated at others."""
        own = [parameter.detach().requires_grad_() for parameter in self._natural_params]
        result = self._log_normalizer(*own)
        for slope, start, end in zip(autograd.grad(result.sum(), own, create_graph=True), own, point):
            count = start.ndim - len(self._batch_shape) if event_dim is None else min(event_dim, start.ndim)
            result = result + _sum_rightmost(slope * (end - start), count)
        return result

    def entropy(self) -> Tensor:
        return self._tangent_at([0] * len(self._natural_params)) - self._mean_carrier_measure
