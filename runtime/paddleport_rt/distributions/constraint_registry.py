"""Transforms from unconstrained space onto a constraint's set."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .._core.dtypes import is_tensor
from . import constraints
from .transforms import (
    AffineTransform,
    CatTransform,
    ComposeTransform,
    CorrCholeskyTransform,
    ExpTransform,
    IndependentTransform,
    LowerCholeskyTransform,
    PositiveDefiniteTransform,
    SigmoidTransform,
    SoftmaxTransform,
    StackTransform,
    StickBreakingTransform,
    identity_transform,
)

__all__ = ["ConstraintRegistry", "biject_to", "transform_to"]


class ConstraintRegistry:
    def __init__(self) -> None:
        self._registry: dict[type, Callable[[Any], Any]] = {}

    def register(self, constraint: Any, factory: Any = None) -> Any:
        if factory is None:
            return functools.partial(self.register, constraint)
        key = type(constraint) if isinstance(constraint, constraints.Constraint) else constraint
        if not (isinstance(key, type) and issubclass(key, constraints.Constraint)):
            raise TypeError(f"{constraint} is not a Constraint, nor a subclass of it")
        self._registry[key] = factory
        return factory

    def __call__(self, constraint: Any) -> Any:
        if type(constraint) not in self._registry:
            raise NotImplementedError(f"Cannot transform {type(constraint).__name__} constraints")
        return self._registry[type(constraint)](constraint)


def _onto_interval(interval: Any) -> Any:
    low, high = interval.lower_bound, interval.upper_bound
    if not is_tensor(low) and not is_tensor(high) and (low, high) == (0, 1):
        return SigmoidTransform()
    return ComposeTransform([SigmoidTransform(), AffineTransform(low, high - low)])


def _registry_with(own: dict[Any, Callable[[Any], Any]]) -> ConstraintRegistry:
    onto = ConstraintRegistry()
    shared: dict[Any, Callable[[Any], Any]] = {
        constraints.real: lambda _: identity_transform,
        constraints.greater_than: lambda c: ComposeTransform([ExpTransform(), AffineTransform(c.lower_bound, 1)]),
        constraints.less_than: lambda c: ComposeTransform([ExpTransform(), AffineTransform(c.upper_bound, -1)]),
        constraints.interval: _onto_interval,
        constraints.half_open_interval: _onto_interval,
        constraints.corr_cholesky: lambda _: CorrCholeskyTransform(),
        constraints.independent: lambda c: IndependentTransform(onto(c.base_constraint), c.reinterpreted_batch_ndims),
        constraints.cat: lambda c: CatTransform([onto(part) for part in c.cseq], c.dim, c.lengths),
        constraints.stack: lambda c: StackTransform([onto(part) for part in c.cseq], c.dim),
    }
    shared[constraints.greater_than_eq] = shared[constraints.greater_than]
    for constraint, factory in (shared | own).items():
        onto.register(constraint, factory)
    return onto


biject_to = _registry_with({constraints.simplex: lambda _: StickBreakingTransform()})
transform_to = _registry_with(
    {
        constraints.simplex: lambda _: SoftmaxTransform(),
        constraints.lower_cholesky: lambda _: LowerCholeskyTransform(),
        constraints.positive_definite: lambda _: PositiveDefiniteTransform(),
        constraints.positive_semidefinite: lambda _: PositiveDefiniteTransform(),
    }
)
