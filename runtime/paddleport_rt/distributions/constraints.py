"""The sets in which parameters and samples lie."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from .. import linalg
from .._core.dtypes import FLOATING, Tensor, cast, kind
from .._core.values import lies_within
from .._functions import all as all_over
from .._functions import concat, eq, finfo, frac, full, ge, gt, isclose, le, lt, norm, split, transpose, tril, unbind
from .._functions import sum as sum_over
from ._tensors import diagonal_of, everywhere

__all__ = [
    "Constraint",
    "MixtureSameFamilyConstraint",
    "_Dependent",
    "_GreaterThan",
    "_GreaterThanEq",
    "_HalfOpenInterval",
    "_IndependentConstraint",
    "_IntegerInterval",
    "_Interval",
    "_LessThan",
    "_Real",
    "_Simplex",
    "boolean",
    "cat",
    "corr_cholesky",
    "dependent",
    "dependent_property",
    "greater_than",
    "greater_than_eq",
    "half_open_interval",
    "independent",
    "integer_interval",
    "interval",
    "is_dependent",
    "less_than",
    "lower_cholesky",
    "lower_triangular",
    "multinomial",
    "nonnegative",
    "nonnegative_integer",
    "one_hot",
    "positive",
    "positive_definite",
    "positive_integer",
    "positive_semidefinite",
    "real",
    "real_vector",
    "simplex",
    "square",
    "stack",
    "symmetric",
    "unit_interval",
]


class Constraint:
    is_discrete: Any = False
    event_dim: Any = 0

    def check(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def __repr__(self) -> str:
        bounds = (f"{name}={value}" for name, value in vars(self).items() if name.endswith("_bound"))
        return f"{type(self).__name__.lstrip('_')}({', '.join(bounds)})"


class _Dependent(Constraint):
    """Stands for a constraint that only an instance of the distribution knows."""

    def __init__(self, *, is_discrete: Any = NotImplemented, event_dim: Any = NotImplemented) -> None:
        self._known = {"is_discrete": is_discrete, "event_dim": event_dim}

    def _static(self, name: str) -> Any:
        if self._known[name] is NotImplemented:
            raise NotImplementedError(f".{name} cannot be determined statically")
        return self._known[name]

    is_discrete = property(lambda self: self._static("is_discrete"))
    event_dim = property(lambda self: self._static("event_dim"))

    def __call__(self, **known: Any) -> _Dependent:
        return _Dependent(**self._known | known)

    def check(self, x: Tensor) -> Tensor:
        raise ValueError("Cannot determine validity of dependent constraint")


class _DependentProperty(property, _Dependent):
    def __init__(self, fn: Any = None, **known: Any) -> None:
        property.__init__(self, fn)
        _Dependent.__init__(self, **known)

    def __call__(self, fn: Any) -> Any:  # type: ignore[override]
        return _DependentProperty(fn, **self._known)


def is_dependent(constraint: Any) -> bool:
    return isinstance(constraint, _Dependent)


def _all_rightmost(valid: Tensor, count: int) -> Tensor:
    if valid.ndim < count:
        raise ValueError(f"Expected at least {count} dimensions, but got {valid.ndim}")
    return all_over(valid, list(range(-count, 0))) if count else valid


class _IndependentConstraint(Constraint):
    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint, self.reinterpreted_batch_ndims = base_constraint, reinterpreted_batch_ndims

    is_discrete = property(lambda self: self.base_constraint.is_discrete)
    event_dim = property(lambda self: self.base_constraint.event_dim + self.reinterpreted_batch_ndims)

    def check(self, value: Tensor) -> Tensor:
        return _all_rightmost(self.base_constraint.check(value), self.reinterpreted_batch_ndims)

    def __repr__(self) -> str:
        return f"IndependentConstraint({self.base_constraint}, {self.reinterpreted_batch_ndims})"


class MixtureSameFamilyConstraint(Constraint):
    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint

    is_discrete = property(lambda self: self.base_constraint.is_discrete)
    event_dim = property(lambda self: self.base_constraint.event_dim)

    def check(self, value: Tensor) -> Tensor:
        return _all_rightmost(self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)), 1)


class _Real(Constraint):
    def check(self, value: Tensor) -> Tensor:
        return eq(value, value)


class _Boolean(Constraint):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return eq(value, 0) | eq(value, 1)


class _Above(Constraint):
    def __init__(self, lower_bound: Any) -> None:
        self.lower_bound = lower_bound


class _Between(Constraint):
    def __init__(self, lower_bound: Any, upper_bound: Any) -> None:
        self.lower_bound, self.upper_bound = lower_bound, upper_bound


class _GreaterThan(_Above):
    def check(self, value: Tensor) -> Tensor:
        return gt(value, self.lower_bound)


class _GreaterThanEq(_Above):
    def check(self, value: Tensor) -> Tensor:
        return ge(value, self.lower_bound)


class _LessThan(Constraint):
    def __init__(self, upper_bound: Any) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return lt(value, self.upper_bound)


class _Interval(_Between):
    def check(self, value: Tensor) -> Tensor:
        return ge(value, self.lower_bound) & le(value, self.upper_bound)


class _HalfOpenInterval(_Between):
    def check(self, value: Tensor) -> Tensor:
        return ge(value, self.lower_bound) & lt(value, self.upper_bound)


def _is_whole(value: Tensor) -> Tensor:
    return eq(frac(value), 0) if kind(value.dtype) == FLOATING else eq(value, value)


class _IntegerInterval(_Between):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return _is_whole(value) & ge(value, self.lower_bound) & le(value, self.upper_bound)


class _IntegerGreaterThan(_Above):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return _is_whole(value) & ge(value, self.lower_bound)


_RANGES = {_Real, _GreaterThan, _GreaterThanEq, _Interval, _IntegerInterval, _IntegerGreaterThan}
_EXACT = 2**24  # up to which float32 holds every whole number


def _holds(constraint: Constraint, value: Tensor) -> bool:
    """For every element. A range between whole numbers is usually settled by the value's extremes."""
    inner: Any = constraint
    if type(inner) is _IndependentConstraint and value.ndim >= inner.reinterpreted_batch_ndims:
        inner = inner.base_constraint
    if type(inner) in _RANGES and not (inner.is_discrete and kind(value.dtype) == FLOATING):
        low, high = getattr(inner, "lower_bound", -_EXACT), getattr(inner, "upper_bound", _EXACT)
        if type(low) in (int, float) and type(high) in (int, float) and low % 1 == high % 1 == 0:
            lowest = math.nextafter(low, math.inf) if type(inner) is _GreaterThan else low
            if lies_within(value, max(lowest, 1 - _EXACT), min(high, _EXACT)):
                return True
    return everywhere(constraint.check(value))


class _OneHot(Constraint):
    is_discrete, event_dim = True, 1

    def check(self, value: Tensor) -> Tensor:
        return _all_rightmost(boolean.check(value), 1) & eq(sum_over(value, -1), 1)


class _Simplex(Constraint):
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        # Summed in double precision, because Paddle's float sum of many terms drifts by more than the tolerance.
        return _all_rightmost(ge(value, 0), 1) & lt(
            abs(cast(cast(value, paddle.float64).sum(-1), value.dtype) - 1), 1e-6
        )


class _Multinomial(Constraint):
    is_discrete, event_dim = True, 1

    def __init__(self, upper_bound: Any) -> None:
        self.upper_bound = upper_bound

    def check(self, x: Tensor) -> Tensor:
        return _all_rightmost(ge(x, 0), 1) & le(sum_over(x, -1), self.upper_bound)


class _Square(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return full(list(value.shape[:-2]), value.shape[-2] == value.shape[-1], dtype=paddle.bool)


class _LowerTriangular(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return _all_rightmost(eq(tril(value), value), 2)


class _LowerCholesky(_LowerTriangular):
    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & _all_rightmost(gt(diagonal_of(value), 0), 1)


class _CorrCholesky(_LowerCholesky):
    def check(self, value: Tensor) -> Tensor:
        tolerance = finfo(value.dtype).eps * value.shape[-1] * 10
        return super().check(value) & _all_rightmost(le(abs(norm(value.detach(), dim=-1) - 1), tolerance), 1)


class _Symmetric(_Square):
    def check(self, value: Tensor) -> Tensor:
        if value.shape[-2] != value.shape[-1]:
            return super().check(value)
        return _all_rightmost(isclose(value, transpose(value, -2, -1), atol=1e-6), 2)


class _PositiveSemidefinite(_Symmetric):
    def check(self, value: Tensor) -> Tensor:
        valid = super().check(value)
        return _all_rightmost(ge(linalg.eigvalsh(value.detach()), 0), 1) if everywhere(valid) else valid


class _PositiveDefinite(_Symmetric):
    def check(self, value: Tensor) -> Tensor:
        valid = super().check(value)
        return eq(linalg.cholesky_ex(value.detach()).info, 0) if everywhere(valid) else valid


class _Cat(Constraint):
    def __init__(self, cseq: Sequence[Constraint], dim: int = 0, lengths: Sequence[int] | None = None) -> None:
        self.cseq, self.dim, self.lengths = list(cseq), dim, list(lengths or [1] * len(cseq))
        self.is_discrete = any(part.is_discrete for part in cseq)
        self.event_dim = max(part.event_dim for part in cseq)

    def check(self, value: Tensor) -> Tensor:
        pieces = split(value, self.lengths, self.dim)
        return concat([part.check(piece) for part, piece in zip(self.cseq, pieces)], self.dim)


class _Stack(Constraint):
    def __init__(self, cseq: Sequence[Constraint], dim: int = 0) -> None:
        self.cseq, self.dim = list(cseq), dim
        self.is_discrete = any(part.is_discrete for part in cseq)
        inner = max(part.event_dim for part in cseq)
        self.event_dim = inner + (dim + inner < 0)

    def check(self, value: Tensor) -> Tensor:
        return paddle.stack([part.check(piece) for part, piece in zip(self.cseq, unbind(value, self.dim))], self.dim)


dependent = _Dependent()
dependent_property = _DependentProperty
independent = _IndependentConstraint
greater_than = _GreaterThan
greater_than_eq = _GreaterThanEq
less_than = _LessThan
interval = _Interval
half_open_interval = _HalfOpenInterval
integer_interval = _IntegerInterval
multinomial = _Multinomial
cat = _Cat
stack = _Stack

real = _Real()
real_vector = independent(real, 1)
positive = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = _Boolean()
nonnegative_integer = _IntegerGreaterThan(0)
positive_integer = _IntegerGreaterThan(1)
one_hot = _OneHot()
simplex = _Simplex()
square = _Square()
symmetric = _Symmetric()
lower_triangular = _LowerTriangular()
lower_cholesky = _LowerCholesky()
corr_cholesky = _CorrCholesky()
positive_semidefinite = _PositiveSemidefinite()
positive_definite = _PositiveDefinite()
