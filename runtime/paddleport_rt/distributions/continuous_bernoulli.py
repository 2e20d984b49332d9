"""The continuous Bernoulli distribution (Loaiza-Ganem and Cunningham, 2019)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .._core.dtypes import Tensor
from .._functions import expm1, log, log1p, sigmoid, square, where
from . import constraints
from ._odds import BINARY_CONSTRAINTS, Odds
from ._tensors import Shape, log_one_plus_exp, uniform
from .exp_family import ExponentialFamily
from .utils import broadcast_all, clamp_probs, lazy_property

__all__ = ["ContinuousBernoulli"]


class ContinuousBernoulli(Odds, ExponentialFamily):
    """Its formulas are 0/0 at probability one half, so Taylor series take their place between `lims`."""

    arg_constraints = BINARY_CONSTRAINTS
    support = constraints.unit_interval
    has_rsample = True
    probs = lazy_property(lambda self: clamp_probs(sigmoid(self.logits)))
    _natural_params = property(lambda self: (self.logits,))
    _mean_carrier_measure = 0

    def __init__(
        self,
        probs: Any = None,
        logits: Any = None,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        self._lims = lims
        # As in torch, probabilities out of range are refused only if validation is asked for by name.
        if probs is not None and validate_args is None:
            probs = clamp_probs(*broadcast_all(probs))
        self._set_odds(probs, logits, validate_args)
        if probs is not None:
            self._param = self.probs = clamp_probs(self.probs)

    def _piecewise(self, exact: Callable[[Tensor, Tensor], Tensor], near_half: Tensor) -> Tensor:
        """`exact` takes the probability and its logit."""
        far = (self.probs <= self._lims[0]) | (self.probs > self._lims[1])
        probs = where(far, self.probs, self._lims[0])
        return where(far, exact(probs, log(probs) - log1p(-probs)), near_half)

    def _cont_bern_log_norm(self) -> Tensor:
        d2 = square(self.probs - 0.5)
        return self._piecewise(lambda p, eta: log(eta / (2 * p - 1)), math.log(2) + d2 * (4 / 3 + 104 / 45 * d2))

    @property
    def mean(self) -> Tensor:
        d = self.probs - 0.5
        return self._piecewise(lambda p, eta: p / (2 * p - 1) - 1 / eta, 0.5 + d * (1 / 3 + 16 / 45 * square(d)))

    @property
    def variance(self) -> Tensor:
        d2 = square(self.probs - 0.5)
        series = 1 / 12 - d2 * (1 / 15 - 128 / 945 * d2)
        return self._piecewise(lambda p, eta: 1 / square(eta) - p * (1 - p) / square(2 * p - 1), series)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.icdf(uniform(self._extended_shape(sample_shape), self.probs))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._checked(value) * self.logits - log_one_plus_exp(self.logits) + self._cont_bern_log_norm()

    def cdf(self, value: Tensor) -> Tensor:
        inside = self._piecewise(lambda p, eta: expm1(eta * value) / expm1(eta), self._checked(value))
        return where(value <= 0, 0.0, where(value >= 1, 1.0, inside))

    def icdf(self, value: Tensor) -> Tensor:
        return self._piecewise(lambda p, eta: log1p(value * expm1(eta)) / eta, value)

    def entropy(self) -> Tensor:
        log_miss = log1p(-self.probs)
        return self.mean * (log_miss - log(self.probs)) - log_miss - self._cont_bern_log_norm()

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        (eta,) = natural_params
        far = (eta <= self._lims[0] - 0.5) | (eta > self._lims[1] - 0.5)
        safe = where(far, eta, 1.0)
        return where(far, log(expm1(safe) / safe), eta / 2 + eta**2 / 24 - eta**4 / 2880)
