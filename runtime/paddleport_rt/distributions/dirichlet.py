"""The Dirichlet distribution."""

from __future__ import annotations

from typing import Any

from .._core.adjoints import no_derivative, with_adjoint
from .._core.dtypes import Tensor, cast
from .._functions import _dirichlet_grad, _sample_dirichlet, arange, clamp, digamma, lgamma, where, xlogy
from .._functions import all as all_over
from . import constraints
from ._tensors import Shape, spread
from .exp_family import ExponentialFamily

__all__ = ["Dirichlet"]


@with_adjoint(no_derivative)
def _slope(concentration: Tensor, drawn: Tensor) -> Tensor:
    return _dirichlet_grad(drawn, concentration, spread(concentration.sum(-1, keepdim=True), drawn.shape))


def _sample_adjoint(concentration: Tensor, drawn: Tensor, sample: Tensor, gradient: Tensor) -> tuple[Tensor, None]:
    return _slope(concentration, drawn) * (gradient - (drawn * gradient).sum(-1, keepdim=True)), None


@with_adjoint(_sample_adjoint)
def _reparameterized(concentration: Tensor, drawn: Tensor) -> Tensor:
    return drawn.clone()


class Dirichlet(ExponentialFamily):
    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support = constraints.simplex
    has_rsample = True
    _batched = ("concentration",)
    mean = property(lambda self: self.concentration / self.concentration.sum(-1, keepdim=True))
    variance = property(lambda self: self.mean * (1 - self.mean) / (self.concentration.sum(-1, keepdim=True) + 1))
    _natural_params = property(lambda self: (self.concentration,))

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if not concentration.ndim:
            raise ValueError("concentration needs a last dimension, for the categories")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mode(self) -> Tensor:
        excess = clamp(self.concentration - 1, min=0)
        corner = cast(arange(excess.shape[-1]) == 0, excess.dtype)
        return where(all_over(self.concentration < 1, -1, True), corner, excess / excess.sum(-1, keepdim=True))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        concentration = spread(self.concentration, self._extended_shape(sample_shape))
        return _reparameterized(concentration, _sample_dirichlet(concentration))

    def log_prob(self, value: Tensor) -> Tensor:
        return xlogy(self.concentration - 1, self._checked(value)).sum(-1) - self._log_normalizer(self.concentration)

    def _mean_log(self) -> Tensor:
        return digamma(self.concentration) - digamma(self.concentration.sum(-1, keepdim=True))

    def entropy(self) -> Tensor:
        return self._log_normalizer(self.concentration) - ((self.concentration - 1) * self._mean_log()).sum(-1)

    def _log_normalizer(self, *natural_params: Any) -> Tensor:
        return lgamma(natural_params[0]).sum(-1) - lgamma(natural_params[0].sum(-1))
