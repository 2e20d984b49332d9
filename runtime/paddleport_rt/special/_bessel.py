"""Bessel functions and Airy's. As in torch, only the scaled first-kind ones and `i1` have gradients."""

from __future__ import annotations

import math

import paddle

from .._core.dtypes import Tensor
from .._core.registry import Operation, operation
from .._ops.elementwise.gamma import bessel_i0, bessel_i0e, bessel_i1, bessel_i1e
from .._ops.elementwise.operands import Formula, in_double, is_zero, real_pointwise, select

# Here the power series and the asymptotic one are both good to about eleven digits.
_LARGE = 12.0
_EULER = 0.5772156649015329


def _power_terms(order: float, x: Tensor) -> list[Tensor]:
    """The terms of J's power series."""
    half = x / 2
    terms, ratio = [half**order / math.gamma(order + 1) if order else paddle.ones_like(x)], -half * half
    for k in range(1, 32):
        terms.append(terms[-1] * ratio / (k * (k + order)))
    return terms


def _wave(order: float, x: Tensor, delay: float) -> Tensor:
    """Hankel's expansion for a large x: J, or with a delay of a quarter turn, Y."""
    term, parts = paddle.ones_like(x), [paddle.ones_like(x), paddle.zeros_like(x)]
    for k in range(1, 24):
        term = term * ((4 * order**2 - (2 * k - 1) ** 2) / (8 * k)) / x
        parts[k % 2] = parts[k % 2] + term * (-1) ** (k // 2)
    phase = x - ((order / 2 + 0.25) * math.pi + delay)
    return (parts[0] * paddle.cos(phase) - parts[1] * paddle.sin(phase)) * paddle.rsqrt(x * (math.pi / 2))


def _first_kind(order: float, x: Tensor) -> Tensor:
    return select(x < _LARGE, sum(_power_terms(order, x)), _wave(order, x, 0))


def _second_kind(order: int, x: Tensor) -> Tensor:
    logarithm, harmonic = paddle.log(x / 2) + _EULER, 0.0
    total = -1 / x if order else paddle.zeros_like(x)
    for k, term in enumerate(_power_terms(order, x)):
        total = total + term * (logarithm - (harmonic + order / (2 * k + 2)))
        harmonic += 1 / (k + 1)
    return select(is_zero(x), -math.inf, select(x < _LARGE, total * (2 / math.pi), _wave(order, x, math.pi / 2)))


def _scaled_k(order: float, x: Tensor) -> Tensor:
    """The integral of exp(x - x cosh t) cosh(order t), on which the trapezoidal rule converges geometrically."""
    nodes = 96
    step = paddle.asinh(paddle.sqrt(20 / x)) * (2 / nodes)
    total = paddle.full_like(x, 0.5)
    for node in range(1, nodes):
        total = total + paddle.exp(-2 * x * paddle.square(paddle.sinh(step * (node / 2)))) * paddle.cosh(
            step * (node * order)
        )
    return select(is_zero(x), math.inf, select(x == math.inf, 0, total * step))


def _airy(x: Tensor) -> Tensor:
    size = paddle.abs(x)
    root = paddle.sqrt(size)
    zeta = size * root * (2 / 3)
    decaying = root * _scaled_k(1 / 3, zeta) * paddle.exp(-zeta) / (math.pi * math.sqrt(3))
    oscillating = root * (_first_kind(1 / 3, zeta) + _first_kind(-1 / 3, zeta)) / 3
    tangent = 3 ** (-2 / 3) / math.gamma(2 / 3) - x * (3 ** (-1 / 3) / math.gamma(1 / 3))
    return select(size < 1e-5, tangent, select(x > 0, decaying, oscillating))


def _function(name: str, formula: Formula, differentiable: bool = False) -> Operation:
    def function(input: Tensor) -> Tensor:
        return real_pointwise(formula, input) if differentiable else real_pointwise(in_double(formula), input.detach())

    function.__name__ = function.__qualname__ = name
    return operation(function)


i0e = _function("i0e", bessel_i0e, differentiable=True)
i1 = _function("i1", bessel_i1, differentiable=True)
i1e = _function("i1e", bessel_i1e, differentiable=True)
airy_ai = _function("airy_ai", _airy)
bessel_j0 = _function("bessel_j0", lambda x: _first_kind(0, paddle.abs(x)))
bessel_j1 = _function("bessel_j1", lambda x: _first_kind(1, paddle.abs(x)) * paddle.sign(x))
bessel_y0 = _function("bessel_y0", lambda x: _second_kind(0, x))
bessel_y1 = _function("bessel_y1", lambda x: _second_kind(1, x))
modified_bessel_i0 = _function("modified_bessel_i0", bessel_i0)
modified_bessel_i1 = _function("modified_bessel_i1", bessel_i1)
modified_bessel_k0 = _function("modified_bessel_k0", lambda x: _scaled_k(0, x) * paddle.exp(-x))
modified_bessel_k1 = _function("modified_bessel_k1", lambda x: _scaled_k(1, x) * paddle.exp(-x))
scaled_modified_bessel_k0 = _function("scaled_modified_bessel_k0", lambda x: _scaled_k(0, x))
scaled_modified_bessel_k1 = _function("scaled_modified_bessel_k1", lambda x: _scaled_k(1, x))
spherical_bessel_j0 = _function(
    "spherical_bessel_j0", lambda x: select(is_zero(x), 1, select(paddle.isinf(x), 0, paddle.sin(x) / x))
)
