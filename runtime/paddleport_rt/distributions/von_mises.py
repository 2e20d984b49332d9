"""The von Mises distribution of angles."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .. import special
from .._core.dtypes import Tensor, cast
from .._functions import acos, cos, isnan, log, remainder, sign, sqrt, square, unbind, where, zeros
from . import constraints
from ._tensors import Shape, everywhere, uniform
from .distribution import Distribution

__all__ = ["VonMises"]


class VonMises(Distribution):
    arg_constraints = {"loc": constraints.real, "concentration": constraints.positive}
    support = constraints.real
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: 1 - special.i1e(self.concentration) / special.i0e(self.concentration))
    loc: Tensor
    concentration: Tensor

    def __init__(self, loc: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self._set_parameters(validate_args, loc=loc, concentration=concentration)

    def log_prob(self, value: Tensor) -> Tensor:
        return self.concentration * (cos(self._checked(value) - self.loc) - 1) - log(
            2 * math.pi * special.i0e(self.concentration)
        )

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """By rejection from a wrapped Cauchy distribution (Best and Fisher, 1979)."""
        shape, kappa = self._extended_shape(sample_shape), cast(self.concentration.detach(), paddle.float64)
        tau = 1 + sqrt(1 + 4 * square(kappa))
        rho = (tau - sqrt(2 * tau)) / (2 * kappa)
        r = where(kappa < 1e-5, 1 / kappa + kappa, (1 + square(rho)) / (2 * rho))
        angle = zeros(shape, dtype=paddle.float64) + 0 * r
        done = isnan(angle)  # nothing would ever be accepted for these
        while not everywhere(done):
            turn, level, side = unbind(uniform([3, *shape], kappa))
            cosine = (1 + r * cos(math.pi * turn)) / (r + cos(math.pi * turn))
            c = kappa * (r - cosine)
            accepted = (c * (2 - c) > level) | (log(c / level) + 1 >= c)
            angle, done = where(accepted, sign(side - 0.5) * acos(cosine), angle), done | accepted
        return cast(
            remainder(angle + math.pi + cast(self.loc.detach(), paddle.float64), 2 * math.pi) - math.pi, self.loc.dtype
        )
