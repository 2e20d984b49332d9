"""Transforms that act on each element alone."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..._core.dims import broadcast_shape
from ..._core.dtypes import Tensor, is_tensor
from ..._core.sizes import Size
from ..._functions import add, atanh, div, exp, expm1, log, log1p, mul, reciprocal, sigmoid, sign, sub, tanh
from ..._functions import pow as power
from ...nn.functional import logsigmoid, softplus
from .. import constraints
from .._tensors import Shape, constant, inside_unit_interval, spread
from ..utils import _sum_rightmost, broadcast_all
from ._base import Transform, with_event_dim


class _Increasing(Transform):
    _settings: tuple[str, ...] = ()
    domain: Any = constraints.real
    bijective = True
    sign: Any = 1


class ExpTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return exp(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return log(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(_Increasing):
    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return inside_unit_interval(sigmoid(x))

    def _inverse(self, y: Tensor) -> Tensor:
        y = inside_unit_interval(y)
        return log(y) - log1p(-y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return logsigmoid(x) + logsigmoid(-x)


class SoftplusTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y + log(-expm1(-y))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return logsigmoid(x)


class TanhTransform(_Increasing):
    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return tanh(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return atanh(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return 2 * (math.log(2) - x + logsigmoid(2 * x))


class CumulativeDistributionTransform(_Increasing):
    _settings = ("distribution",)
    domain = property(lambda self: self.distribution.support)
    codomain = constraints.unit_interval

    def __init__(self, distribution: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.distribution = distribution

    def _call(self, x: Tensor) -> Tensor:
        return self.distribution.cdf(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.distribution.icdf(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.distribution.log_prob(x)


class AbsTransform(Transform):
    _settings = ()
    domain, codomain = constraints.real, constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return abs(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y


class _Broadcasting(Transform):
    _settings: tuple[str, ...]
    bijective = True

    def forward_shape(self, shape: Shape) -> Any:
        return Size(broadcast_shape(shape, *(getattr(getattr(self, name), "shape", ()) for name in self._settings)))

    def inverse_shape(self, shape: Shape) -> Any:
        return self.forward_shape(shape)


class PowerTransform(_Broadcasting):
    _settings = ("exponent",)
    domain = codomain = constraints.positive
    sign = property(lambda self: sign(self.exponent))

    def __init__(self, exponent: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        (self.exponent,) = broadcast_all(exponent)

    def _call(self, x: Tensor) -> Tensor:
        return power(x, self.exponent)

    def _inverse(self, y: Tensor) -> Tensor:
        return power(y, reciprocal(self.exponent))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return log(abs(self.exponent * y / x))


class AffineTransform(_Broadcasting):
    _settings = ("loc", "scale")
    sign = property(lambda self: sign(self.scale) if is_tensor(self.scale) else int(np.sign(self.scale)))

    def __init__(self, loc: Any, scale: Any, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale = loc, scale
        self.domain = self.codomain = with_event_dim(constraints.real, event_dim)

    def _call(self, x: Tensor) -> Tensor:
        return add(mul(x, self.scale), self.loc)

    def _inverse(self, y: Tensor) -> Tensor:
        return div(sub(y, self.loc), self.scale)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        each = log(abs(self.scale)) if is_tensor(self.scale) else constant(x, math.log(abs(self.scale)))
        # As in torch, a scale that broadcasts along the event is counted once.
        return spread(_sum_rightmost(each, min(self.event_dim, each.ndim)), x.shape[: x.ndim - self.event_dim])
