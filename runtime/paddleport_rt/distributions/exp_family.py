"""Exponential families, whose entropy and divergences follow from the log normalizer."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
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

    def _tangent(self, event_dim: int | None = None) -> Callable[[Iterable[Any]], Tensor]:
        """The log normalizer's tangent plane at this distribution's natural parameters, as a function of others."""
        own = [parameter.detach().requires_grad_() for parameter in self._natural_params]
        height = self._log_normalizer(*own)
        slopes = autograd.grad(height.sum(), own, create_graph=True)

        def at(point: Iterable[Any]) -> Tensor:
            result = height
            for slope, start, end in zip(slopes, own, point):
                count = start.ndim - len(self._batch_shape) if event_dim is None else min(event_dim, start.ndim)
                result = result + _sum_rightmost(slope * (end - start), count)
            return result

        return at

    def entropy(self) -> Tensor:
        return self._tangent()(itertools.repeat(0)) - self._mean_carrier_measure
