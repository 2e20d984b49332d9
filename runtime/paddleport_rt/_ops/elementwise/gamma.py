"""The error, gamma and modified Bessel functions."""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.adjoints import with_adjoint
from ..._core.dims import as_int
from ..._core.dtypes import Tensor
from ..._core.registry import op
from ..._core.values import lies_within
from .operands import Formula, broadcast, in_double, is_zero, real_pointwise, same, select, with_slopes
from .transcendental import exp

_HUGE = 3e38  # stands in for infinity, where the kernel gives NaN
_ERF_SLOPE = 2 / math.sqrt(math.pi)


def _erf(x: Tensor) -> Tensor:
    """Paddle's single-precision kernel overshoots 1, which would make a normal distribution's cdf negative."""
    return _C_ops.erf(x) if x.dtype == paddle.float64 else higher_order.clip(_C_ops.erf(x), -1.0, 1.0)


@op(inplace=True)
def erf(input: Tensor) -> Tensor:
    return real_pointwise(_erf, input)


def erfc_tail(x: Tensor) -> Tensor:
    """`exp(x**2) * erfc(x)` for x >= 4, by Laplace's continued fraction."""
    fraction = x
    for step in range(24, 0, -1):
        fraction = x + _C_ops.reciprocal(fraction) * (step / 2)
    return _C_ops.reciprocal(fraction) / math.sqrt(math.pi)


def _erfc_value(x: Tensor) -> Tensor:
    far = higher_order.clip(x, 4.0, math.inf)
    return select(x < 4, 1 - _C_ops.erf(x), erfc_tail(far) * exp(-far * far))


_erfc = with_slopes(in_double(_erfc_value), lambda x: _C_ops.exp(-x * x) * -_ERF_SLOPE)
_erfinv: Formula = with_slopes(
    lambda x: _C_ops.erfinv(x) if lies_within(x, -1, 1) else select(_C_ops.abs(x) > 1, math.nan, _C_ops.erfinv(x)),
    lambda x: _C_ops.exp(higher_order.square(_erfinv(x))) / _ERF_SLOPE,
)


@op(inplace=True)
def erfc(input: Tensor) -> Tensor:
    return real_pointwise(_erfc, input)


@op(inplace=True)
def erfinv(input: Tensor) -> Tensor:
    return real_pointwise(_erfinv, input)


@op(inplace=True)
def lgamma(input: Tensor) -> Tensor:
    return real_pointwise(_lgamma, input)


@op(inplace=True)
def digamma(input: Tensor) -> Tensor:
    return real_pointwise(_digamma, input)


def _trigamma(x: Tensor) -> Tensor:
    reflected = x < 0.5
    value = _C_ops.polygamma(select(reflected, 1 - x, higher_order.clip(x, 0.5, _HUGE)), 1)
    return select(reflected, higher_order.square(math.pi / _C_ops.sin(x * math.pi)) - value, value)


@op(method=False)
def polygamma(n: int, input: Tensor) -> Tensor:
    n = as_int(n)
    if n < 0:
        raise RuntimeError("the order n of polygamma cannot be negative")
    if n == 0:
        return digamma(input)
    value = _trigamma if n == 1 else in_double(lambda x: _C_ops.polygamma(x, n))
    return real_pointwise(with_slopes(value, lambda x: polygamma(n + 1, x)), input)


@op(name="polygamma", function=False, inplace=True)
def polygamma_method(input: Tensor, n: int) -> Tensor:
    return polygamma(n, input)


@op(inplace=True)
def mvlgamma(input: Tensor, p: int) -> Tensor:
    if p < 1:
        raise RuntimeError("mvlgamma needs p >= 1")
    constant = p * (p - 1) * math.log(math.pi) / 4
    return real_pointwise(lambda x: sum((_lgamma(x - step / 2) for step in range(p)), constant), input)


def _upper_share(a: Tensor, x: Tensor) -> Tensor:
    a, x = broadcast(a, x)
    usual = (a > 0) & (x > 0) & paddle.isfinite(a) & paddle.isfinite(x)
    inner = _C_ops.gammaincc(select(usual, a, 1), select(usual, x, 1))
    edge = select((is_zero(x)) | paddle.isinf(a), 1, paddle.zeros_like(a))
    undefined = ~((a >= 0) & (x >= 0)) | (same(a, x) & ~usual)
    return select(usual, inner, select(undefined, math.nan, edge))


def _lower_share(a: Tensor, x: Tensor) -> Tensor:
    share = 1 - _upper_share(a, x)
    # Subtracting from 1 loses the digits of a small result, so use the power series there.
    small = (share < 1e-6) & (x > 0) & paddle.isfinite(a)
    a, x = select(small, a, 1), select(small, x, 0)
    term = total = paddle.ones_like(x)
    step = 0
    while 0 not in term.shape and paddle.max(term) > 1e-17:
        step += 1
        term = term * x / (a + step)
        total = total + term
    return select(small, total * _C_ops.exp(a * _C_ops.log(x) - x - _C_ops.lgamma(a + 1)), share)


def _incomplete(share: Formula, sign: int) -> Formula:
    def adjoint(a: Tensor, x: Tensor, _: Tensor, grad: Tensor) -> tuple[None, Tensor]:
        if not a.stop_gradient:
            raise NotImplementedError("the derivative for 'igamma: input' is not implemented.")
        return None, grad * sign * _C_ops.exp((a - 1) * _C_ops.log(x) - x - _lgamma(a))

    return with_adjoint(adjoint)(in_double(share))


@op(inplace=True)
def igamma(input: Tensor, other: Tensor) -> Tensor:
    return real_pointwise(_incomplete(_lower_share, 1), input, other)


@op(inplace=True)
def igammac(input: Tensor, other: Tensor) -> Tensor:
    return real_pointwise(_incomplete(_upper_share, -1), input, other)


def _over_x(value: Tensor, x: Tensor) -> Tensor:
    """For a first-order Bessel function, which starts as x / 2."""
    at_zero = is_zero(x)
    return select(at_zero, 0.5, value / select(at_zero, 1, x))


bessel_i0: Formula = with_slopes(_C_ops.i0, lambda x: bessel_i1(x))
bessel_i1: Formula = with_slopes(_C_ops.i1, lambda x: bessel_i0(x) - _over_x(bessel_i1(x), x))
bessel_i0e: Formula = with_slopes(_C_ops.i0e, lambda x: bessel_i1e(x) - _C_ops.sign(x.detach()) * bessel_i0e(x))
bessel_i1e: Formula = with_slopes(
    _C_ops.i1e, lambda x: bessel_i0e(x) - _C_ops.sign(x.detach()) * bessel_i1e(x) - _over_x(bessel_i1e(x), x)
)


@op(inplace=True)
def i0(input: Tensor) -> Tensor:
    return real_pointwise(bessel_i0, input)


_lgamma = with_slopes(_C_ops.lgamma, lambda x: digamma(x))
_digamma = with_slopes(_C_ops.digamma, lambda x: polygamma(1, x))
