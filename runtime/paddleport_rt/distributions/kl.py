"""Kullback-Leibler divergences, looked up by the types of both distributions."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from .._core.dtypes import Tensor
from ._divergences import DIVERGENCES
from .distribution import Distribution
from .independent import Independent
from .transformed_distribution import TransformedDistribution
from .utils import _sum_rightmost

__all__ = ["_KL_REGISTRY", "kl_divergence", "register_kl"]

_KL_REGISTRY: dict[tuple[type, type], Callable[[Any, Any], Tensor]] = dict(DIVERGENCES)


def register_kl(type_p: type, type_q: type) -> Callable[[Any], Any]:
    if not (isinstance(type_p, type) and isinstance(type_q, type)):
        raise TypeError(f"Expected two Distribution subclasses, but got {type_p} and {type_q}")

    def register(function: Any) -> Any:
        _KL_REGISTRY[type_p, type_q] = function
        return function

    return register


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    for pair in itertools.product(type(p).__mro__, type(q).__mro__):
        if pair in _KL_REGISTRY:
            return _KL_REGISTRY[pair](p, q)
    raise NotImplementedError(f"no KL divergence is registered from {type(p).__name__} to {type(q).__name__}")


@register_kl(TransformedDistribution, TransformedDistribution)
def _of_transformed(p: Any, q: Any) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise NotImplementedError("KL(p || q) needs the same transforms and event shape on both sides")
    return kl_divergence(p.base_dist, q.base_dist)


@register_kl(Independent, Independent)
def _of_independent(p: Any, q: Any) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("KL(p || q) needs the same reinterpreted_batch_ndims on both sides")
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)
