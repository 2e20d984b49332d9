"""The normal distribution's functions, entropy terms and the zeta function."""

from __future__ import annotations

import math

import paddle

from .._core.adjoints import with_adjoint
from .._core.dtypes import Tensor
from .._core.registry import operation
from .._ops.elementwise.gamma import erfc, erfc_tail, erfinv
from .._ops.elementwise.operands import (
    Formula,
    Operand,
    broadcast,
    in_double,
    is_zero,
    real_pointwise,
    select,
    with_slopes,
)
from .._ops.elementwise.transcendental import log1p, times_logarithm

_ROOT_TWO, _LOG_ROOT_TWO_PI = math.sqrt(2), math.log(2 * math.pi) / 2


def _scaled_erfc(x: Tensor) -> Tensor:
    return select(x < 4, paddle.exp(x * x) * (1 - paddle.erf(x)), erfc_tail(x))


def _log_probability(x: Tensor) -> Tensor:
    t = x / _ROOT_TWO
    return select(x < -1, paddle.log(_scaled_erfc(-t) / 2) - t * t, paddle.log1p(-erfc(t) / 2))


def _hazard(x: Tensor) -> Tensor:
    """The normal density over its integral up to x."""
    return paddle.exp(-x * x / 2 - _log_ndtr(x) - _LOG_ROOT_TWO_PI)


def _quantile(p: Tensor) -> Tensor:
    tail = paddle.minimum(p, 1 - p)
    # 2p - 1 loses the digits of a small tail, which Newton's method finds instead.
    logarithm = paddle.log(tail)
    far = -paddle.sqrt(-2 * logarithm)
    for _ in range(5):
        far = far - (_log_ndtr(far) - logarithm) / _hazard(far)
    return select((tail < 1e-4) & (tail > 0), select(p < 0.5, far, -far), erfinv(2 * p - 1) * _ROOT_TWO)


_erfcx: Formula = with_slopes(_scaled_erfc, lambda x: 2 * x * _erfcx(x) - 2 / math.sqrt(math.pi))
_log_ndtr: Formula = with_slopes(_log_probability, _hazard)
_ndtri: Formula = with_slopes(_quantile, lambda p: paddle.exp(paddle.square(_ndtri(p)) / 2 + _LOG_ROOT_TWO_PI))
_entr = with_slopes(
    lambda x: select(x < 0, -math.inf, select(is_zero(x), 0, -x * paddle.log(x))), lambda x: -1 - paddle.log(x)
)


@operation
def erfcx(input: Tensor) -> Tensor:
    return real_pointwise(in_double(_erfcx), input)


@operation
def ndtr(input: Tensor) -> Tensor:
    return real_pointwise(lambda x: (1 + paddle.erf(x / _ROOT_TWO)) / 2, input)


@operation
def log_ndtr(input: Tensor) -> Tensor:
    return real_pointwise(in_double(_log_ndtr), input)


@operation
def ndtri(input: Tensor) -> Tensor:
    return real_pointwise(lambda p: select((p < 0) | (p > 1), math.nan, in_double(_ndtri)(p)), input)


@operation
def entr(input: Tensor) -> Tensor:
    return real_pointwise(_entr, input)


@operation
def xlog1py(input: Operand, other: Operand) -> Tensor:
    return real_pointwise(times_logarithm(log1p, 1), input, other)


_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)


def _zeta_adjoint(s: Tensor, q: Tensor, _: Tensor, grad: Tensor) -> tuple[None, Tensor]:
    if not s.stop_gradient:
        raise NotImplementedError("the derivative for 'zeta' is not implemented.")
    return None, -grad * s * _hurwitz(s + 1, q)


@with_adjoint(_zeta_adjoint)
def _hurwitz(s: Tensor, q: Tensor) -> Tensor:
    """The first terms of the sum, and the Euler-Maclaurin formula for the rest."""
    s, q = broadcast(s, q)
    pole = (q <= 0) & (q == paddle.floor(q))
    undefined = (q <= 0) & (s != paddle.floor(s))
    start = select(pole | undefined, 1, q)
    total = paddle.zeros_like(s)
    while (start < 12).numpy().any():
        total, start = total + paddle.pow(start, -s), start + 1
    term = paddle.pow(start, -s)
    total = total + paddle.pow(start, 1 - s) / (s - 1) + term / 2
    term = select(is_zero(term), 0, term * s / start)
    for order, bernoulli in enumerate(_BERNOULLI, 1):
        total = total + term * (bernoulli / math.factorial(2 * order))
        term = select(is_zero(term), 0, term * (s + 2 * order - 1) * (s + 2 * order) / (start * start))
    total = select(pole, math.inf, select(undefined, math.nan, total))
    return select(s == 1, math.inf, select(s < 1, math.nan, total))


@operation
def zeta(input: Operand, other: Operand) -> Tensor:
    return real_pointwise(in_double(_hurwitz), input, other)
