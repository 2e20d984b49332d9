"""Gradients of gamma and Dirichlet samples: how a sample must move to keep its quantile (Figurnov et al., 2018)."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .._core.adjoints import no_derivative, with_adjoint
from .._core.dtypes import Tensor, cast
from .._core.random import draw


@with_adjoint(no_derivative)
def _gamma_slope(concentration: Tensor, sample: Tensor) -> Tensor:
    a, x = cast(concentration, paddle.float64), cast(sample, paddle.float64)
    step = 1e-4 * paddle.minimum(a, paddle.sqrt(a))
    tail_slope = (paddle.gammaincc(a + step, x) - paddle.gammaincc(a - step, x)) / (2 * step)
    return cast(tail_slope * paddle.exp(x + paddle.lgamma(a) - (a - 1) * paddle.log(x)), sample.dtype)


def _gamma_adjoint(concentration: Tensor, drawn: Tensor, sample: Tensor, gradient: Tensor) -> tuple[Tensor, None]:
    return gradient * _gamma_slope(concentration, sample), None


@with_adjoint(_gamma_adjoint)
def _as_gamma_sample(concentration: Tensor, drawn: Tensor) -> Tensor:
    return drawn.clone()


def standard_gamma(concentration: Tensor, generator: Any = None) -> Tensor:
    drawn = draw(
        "_standard_gamma", list(concentration.shape), concentration.dtype, generator, alpha=concentration.detach()
    )
    return _as_gamma_sample(concentration, drawn)


def _beta_fraction(a: Any, b: Any, x: Any) -> Any:
    """The incomplete beta function without its factor x^a (1-x)^b / B(a, b), as a continued fraction (DLMF 8.17.22)."""
    tail = np.ones_like(a)
    for m in range(20 + int(2 * np.sqrt(np.nan_to_num(abs(a + b), posinf=0).max().clip(max=1e8))), -1, -1):
        tail = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1) * tail)
        if m:
            tail = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m) * tail)
    return 1 / (a * tail)


@with_adjoint(no_derivative)
def _dirichlet_slope(concentration: Tensor, sample: Tensor) -> Tensor:
    """Of each component, which is beta distributed, divided by the share of the others. Paddle has no beta function."""
    own, share = cast(concentration, paddle.float64), cast(sample, paddle.float64)
    total = paddle.sum(own, -1, keepdim=True)
    factor_slope = (paddle.log(share) - paddle.digamma(own) + paddle.digamma(total)).numpy()
    step = 1e-30  # an imaginary step gives a derivative with no cancellation
    a, b, x = own.numpy() + step * 1j, (total - own).numpy(), share.numpy()
    low = x < (a.real + 1) / (a.real + b + 2)  # where the fraction converges; elsewhere its mirror image does
    with np.errstate(all="ignore"):
        fraction = _beta_fraction(np.where(low, a, b), np.where(low, b, a), np.where(low, x, 1 - x))
    slope = np.where(low, -x, x) * (factor_slope * fraction.real + fraction.imag / step)
    return cast(paddle.to_tensor(slope, place=sample.place), sample.dtype)


def _dirichlet_adjoint(concentration: Tensor, drawn: Tensor, sample: Tensor, gradient: Tensor) -> tuple[Tensor, None]:
    return _dirichlet_slope(concentration, sample) * (gradient - paddle.sum(sample * gradient, -1, keepdim=True)), None


@with_adjoint(_dirichlet_adjoint)
def _as_dirichlet_sample(concentration: Tensor, drawn: Tensor) -> Tensor:
    return drawn.clone()


def dirichlet_sample(concentration: Tensor) -> Tensor:
    drawn = draw("_sample_dirichlet", list(concentration.shape), concentration.dtype, alpha=concentration.detach())
    return _as_dirichlet_sample(concentration, drawn)
