"""Transforms made of other transforms."""

from __future__ import annotations

import functools
import math
import weakref
from collections.abc import Sequence
from typing import Any

from ..._core.dtypes import Tensor
from ..._functions import concat, split, stack, unbind
from .. import constraints
from .._tensors import Shape, constant
from ..utils import _sum_rightmost
from ._base import Transform, with_event_dim
from ._structured import check_rank


def _input_event_dim(steps: Sequence[tuple[Any, Any]]) -> int:
    """The event dimensions that a chain of (domain, codomain) pairs needs at its start."""
    needed = 0
    for domain, codomain in reversed(steps):
        needed = max(needed - codomain.event_dim, 0) + domain.event_dim
    return needed


def _cached(parts: Sequence[Transform], cache_size: int) -> list[Transform]:
    return [part.with_cache(cache_size) if cache_size else part for part in parts]


class ComposeTransform(Transform):
    _settings = ("parts",)
    bijective = property(lambda self: all(part.bijective for part in self.parts))
    sign = property(lambda self: math.prod(part.sign for part in self.parts))

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = _cached(parts, cache_size)

    @constraints.dependent_property(is_discrete=False)
    def domain(self) -> Any:
        steps = [(part.domain, part.codomain) for part in self.parts]
        return with_event_dim(steps[0][0], _input_event_dim(steps)) if steps else constraints.real

    @constraints.dependent_property(is_discrete=False)
    def codomain(self) -> Any:
        steps = [(part.codomain, part.domain) for part in reversed(self.parts)]
        return with_event_dim(steps[0][0], _input_event_dim(steps)) if steps else constraints.real

    def _inverted(self) -> Transform:
        inverse = ComposeTransform([part.inv for part in reversed(self.parts)])
        inverse._inv = weakref.ref(self)
        return inverse

    def __call__(self, x: Tensor) -> Tensor:
        return functools.reduce(lambda value, part: part(value), self.parts, x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total, event_dim = None, self.domain.event_dim
        for position, part in enumerate(self.parts, 1):
            after = y if position == len(self.parts) else part(x)
            extra = event_dim - part.domain.event_dim
            term = _sum_rightmost(part.log_abs_det_jacobian(x, after), extra)
            total, x, event_dim = term if total is None else total + term, after, extra + part.codomain.event_dim
        return constant(x, 0) if total is None else total

    def forward_shape(self, shape: Shape) -> Any:
        return functools.reduce(lambda value, part: part.forward_shape(value), self.parts, shape)

    def inverse_shape(self, shape: Shape) -> Any:
        return functools.reduce(lambda value, part: part.inverse_shape(value), reversed(self.parts), shape)

    def __repr__(self) -> str:
        return "ComposeTransform(\n    " + ",\n    ".join(map(repr, self.parts)) + "\n)"


identity_transform = ComposeTransform([])


class IndependentTransform(Transform):
    _settings = ("base_transform", "reinterpreted_batch_ndims")
    bijective = property(lambda self: self.base_transform.bijective)
    sign = property(lambda self: self.base_transform.sign)

    def __init__(self, base_transform: Transform, reinterpreted_batch_ndims: int, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.base_transform = base_transform.with_cache(cache_size)
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.domain = constraints.independent(base_transform.domain, reinterpreted_batch_ndims)
        self.codomain = constraints.independent(base_transform.codomain, reinterpreted_batch_ndims)

    def _call(self, x: Tensor) -> Tensor:
        check_rank(x.shape, self.domain.event_dim)
        return self.base_transform(x)

    def _inverse(self, y: Tensor) -> Tensor:
        check_rank(y.shape, self.codomain.event_dim)
        return self.base_transform.inv(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _sum_rightmost(self.base_transform.log_abs_det_jacobian(x, y), self.reinterpreted_batch_ndims)

    def forward_shape(self, shape: Shape) -> Any:
        return self.base_transform.forward_shape(shape)

    def inverse_shape(self, shape: Shape) -> Any:
        return self.base_transform.inverse_shape(shape)


class CatTransform(Transform):
    _settings = ("transforms", "dim", "lengths")
    bijective = property(lambda self: all(part.bijective for part in self.transforms))
    length = property(lambda self: sum(self.lengths))

    def __init__(
        self, tseq: Sequence[Transform], dim: int = 0, lengths: Sequence[int] | None = None, cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.transforms, self.dim, self.lengths = _cached(tseq, cache_size), dim, list(lengths or [1] * len(tseq))
        self.domain = constraints.cat([part.domain for part in tseq], dim, lengths)
        self.codomain = constraints.cat([part.codomain for part in tseq], dim, lengths)

    def _pieces(self, *values: Tensor) -> Any:
        return zip(self.transforms, *(split(value, self.lengths, self.dim) for value in values), strict=True)

    def _call(self, x: Tensor) -> Tensor:
        return concat([part(piece) for part, piece in self._pieces(x)], self.dim)

    def _inverse(self, y: Tensor) -> Tensor:
        return concat([part.inv(piece) for part, piece in self._pieces(y)], self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms = [
            _sum_rightmost(part.log_abs_det_jacobian(*pair), self.event_dim - part.event_dim)
            for part, *pair in self._pieces(x, y)
        ]
        dim = self.dim % x.ndim
        return concat(terms, dim) if dim < x.ndim - self.event_dim else sum(terms)


class StackTransform(Transform):
    _settings = ("transforms", "dim")
    bijective = property(lambda self: all(part.bijective for part in self.transforms))

    def __init__(self, tseq: Sequence[Transform], dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.transforms, self.dim = _cached(tseq, cache_size), dim
        self.domain = constraints.stack([part.domain for part in tseq], dim)
        self.codomain = constraints.stack([part.codomain for part in tseq], dim)

    def _pieces(self, *values: Tensor) -> Any:
        return zip(self.transforms, *(unbind(value, self.dim) for value in values), strict=True)

    def _call(self, x: Tensor) -> Tensor:
        return stack([part(piece) for part, piece in self._pieces(x)], self.dim)

    def _inverse(self, y: Tensor) -> Tensor:
        return stack([part.inv(piece) for part, piece in self._pieces(y)], self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return stack([part.log_abs_det_jacobian(*pair) for part, *pair in self._pieces(x, y)], self.dim)
