"""Gamma and Dirichlet samples, and their derivatives with respect to the concentration.

A sample x at a fixed quantile moves by -(dF/da) / f, where F is the distribution function and f the density. That is
an integral of the density times its score over either tail, which is taken here over the shorter one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import paddle

from ..._core.dtypes import Tensor, cast
from ..._core.factories import from_array, shape_of
from ..._core.random import Generator, draw
from ..._core.registry import op
from ..._core.surrogates import wants_gradient, with_gradient_of

_STEP = 0.25


def _tail_integral(integrand: Callable[[Tensor], Tensor], lower: Tensor) -> Tensor:
    """From 0 to minus infinity where `lower`, else to infinity: the trapezoid rule over the distance's logarithm."""
    side, total = 1 - 2 * cast(lower, paddle.float64), paddle.zeros(lower.shape[:-1], paddle.float64)
    for distances in np.exp(np.arange(-20, 16, _STEP)).reshape(-1, 16):  # in batches, to bound memory
        distance = from_array(distances)
        total = total + paddle.sum(integrand(side * distance) * side * distance, -1) * _STEP
    return total


def _widened(*tensors: Tensor) -> list[Tensor]:
    return [paddle.unsqueeze(cast(tensor.detach(), paddle.float64), -1) for tensor in tensors]


@op(method=False)
def _standard_gamma_grad(input: Tensor, output: Tensor) -> Tensor:
    alpha, x = _widened(input, output)
    score = paddle.log(x) - paddle.digamma(alpha)

    def integrand(shift: Tensor) -> Tensor:  # of log(x)
        return x * paddle.exp(alpha * shift - x * paddle.expm1(shift)) * (score + shift)

    return cast(_tail_integral(integrand, x < alpha + 1), input.dtype)


@op(method=False)
def _dirichlet_grad(x: Tensor, alpha: Tensor, total: Tensor) -> Tensor:
    """A Beta(alpha, total - alpha) sample's derivative by alpha, divided by 1 - x."""
    share, own, both = _widened(x, alpha, total)
    log_share, log_rest = paddle.log(share), paddle.log1p(-share)
    score = log_share - paddle.digamma(own) + paddle.digamma(both)

    def integrand(shift: Tensor) -> Tensor:  # of logit(x)
        growth = paddle.logaddexp(log_rest, log_share + shift)
        return share * paddle.exp(own * shift - both * growth) * (score + shift - growth)

    return cast(_tail_integral(integrand, share < (own + 1) / (both + 2)), x.dtype)


@op(method=False)
def _standard_gamma(input: Tensor, generator: Generator | None = None) -> Tensor:
    result = draw("_standard_gamma", shape_of(input), input.dtype, generator, alpha=input.detach())
    return with_gradient_of(input * _standard_gamma_grad(input, result), result) if wants_gradient(input) else result


@op(method=False)
def _sample_dirichlet(input: Tensor, generator: Generator | None = None) -> Tensor:
    return draw("_sample_dirichlet", shape_of(input), input.dtype, generator, alpha=input.detach())
