"""Roots, exponentials, logarithms and trigonometry."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.adjoints import with_adjoint
from ..._core.dtypes import COMPLEX, TENSOR_TYPES, Tensor, kind
from ..._core.kernel_traits import exp_reaches_zero
from ..._core.registry import Operation, op
from ..._core.values import FEW, is_readable, lowest
from ..._cpu.arithmetic import elementwise
from .arithmetic import scaled
from .operands import (
    Formula,
    Operand,
    broadcast,
    float32,
    float64,
    in_double,
    is_zero,
    pointwise,
    real_pointwise,
    select,
    with_slopes,
)

_LN2, _LN10 = math.log(2), math.log(10)
_QUICKER_IN_NUMPY = ("expm1", "log2", "log10", "log1p", "tan", "sinh", "cosh", "asin", "acos", "atan")


def _unary(
    name: str, slope: Formula | None = None, aliases: Sequence[str] = (), kernel: Formula | None = None
) -> Operation:
    """Register a function of real and complex numbers. It needs a slope if Paddle has no second derivative."""
    formula = kernel or getattr(_C_ops, name)
    if slope is not None:
        if name in _QUICKER_IN_NUMPY:
            formula = elementwise(formula, getattr(np, aliases[0] if aliases else name))
        formula = with_slopes(formula, slope)

    def function(input: Tensor) -> Tensor:
        if not isinstance(input, TENSOR_TYPES):
            raise TypeError(f"{name}(): argument 'input' must be Tensor, not {type(input).__name__}")
        dtype = input.dtype
        return formula(input) if dtype is float32 or dtype is float64 else pointwise(formula, input, floating=True)

    return op(name=name, aliases=aliases, inplace=True)(function)


def vanishing_exp(x: Tensor) -> Tensor:
    """`exp` that underflows to zero, where Paddle's CPU kernel stops at a tiny positive number."""
    return higher_order.square(_C_ops.exp(scaled(x, 0.5)))


def _exp(x: Tensor) -> Tensor:
    if kind(x.dtype) == COMPLEX:
        return _C_ops.exp(x)
    stays_normal = lowest(x, unknown=-math.inf) > -87 if isinstance(x, Tensor) else 0 in x.shape
    if stays_normal or exp_reaches_zero(x, x.dtype):
        return _C_ops.exp(x)
    return vanishing_exp(x)


@with_adjoint(lambda x, root, grad: _C_ops.divide(grad, scaled(root, 2.0)))
def _root_of_many(x: Tensor) -> Tensor:
    with np.errstate(invalid="ignore"):
        values = x.numpy()
        return paddle.Tensor(np.sqrt(values, out=values), place=x.place)


def _sqrt(x: Tensor) -> Tensor:
    # Paddle's float32 CPU kernel is an estimate: it misses the roots of many perfect squares, and of infinity.
    # A single number does not take its vectorised path.
    if x.dtype is not float32 or not (shape := x.shape):
        return _C_ops.sqrt(x)
    if math.prod(shape) > FEW and isinstance(x, paddle.Tensor):
        return _root_of_many(x) if is_readable(x) else _C_ops.sqrt(x)
    return _C_ops.cast(_C_ops.sqrt(_C_ops.cast(x, float64)), float32)


def _rsqrt(x: Tensor) -> Tensor:
    return reciprocal(_C_ops.sqrt(x)) if kind(x.dtype) == COMPLEX else _C_ops.rsqrt(x)


def _exp2(x: Tensor) -> Tensor:
    return _C_ops.exp(x * _LN2) if kind(x.dtype) == COMPLEX else _C_ops.elementwise_pow(paddle.full_like(x, 2), x)


def _sinc(x: Tensor) -> Tensor:
    at_zero = is_zero(x)
    angle = select(at_zero, 1, x) * math.pi
    # The series gives the derivatives at zero.
    return select(at_zero, 1 - higher_order.square(select(at_zero, x, 0)) * (math.pi**2 / 6), _C_ops.sin(angle) / angle)


exp = _unary("exp", kernel=_exp)
log = _unary("log")
sqrt = _unary("sqrt", kernel=_sqrt)
sin = _unary("sin")
cos = _unary("cos")
tanh = _unary("tanh")
sigmoid = _unary("sigmoid")
rsqrt = _unary("rsqrt", kernel=_rsqrt)
sinc = _unary("sinc", kernel=_sinc)
reciprocal: Operation = _unary("reciprocal", lambda x: -higher_order.square(reciprocal(x)))
exp2: Operation = _unary("exp2", lambda x: exp2(x) * _LN2, kernel=_exp2)
expm1 = _unary("expm1", exp)
log2 = _unary("log2", lambda x: reciprocal(x * _LN2))
log10 = _unary("log10", lambda x: reciprocal(x * _LN10))
log1p = _unary("log1p", lambda x: reciprocal(x + 1))
tan: Operation = _unary("tan", lambda x: 1 + higher_order.square(tan(x)))
sinh: Operation = _unary("sinh", lambda x: cosh(x))
cosh: Operation = _unary("cosh", sinh)
asin = _unary("asin", lambda x: rsqrt(1 - x * x), ["arcsin"])
acos = _unary("acos", lambda x: -rsqrt(1 - x * x), ["arccos"])
atan = _unary("atan", lambda x: reciprocal(1 + x * x), ["arctan"])
asinh = _unary("asinh", lambda x: rsqrt(x * x + 1), ["arcsinh"])
acosh = _unary(
    "acosh", lambda x: rsqrt(x + 1) * rsqrt(x - 1) if kind(x.dtype) == COMPLEX else rsqrt(x * x - 1), ["arccosh"]
)
atanh = _unary("atanh", lambda x: reciprocal(1 - x * x), ["arctanh"])


@op(inplace=True)
def deg2rad(input: Tensor) -> Tensor:
    return real_pointwise(lambda x: scaled(x, math.pi / 180), input)


@op(inplace=True)
def rad2deg(input: Tensor) -> Tensor:
    return real_pointwise(lambda x: scaled(x, 180 / math.pi), input)


@op(inplace=True)
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    clamps = eps is not None and eps >= 0
    low = float(eps) if eps is not None and clamps else 0.0

    def value(x: Tensor) -> Tensor:
        if clamps:
            x = select(x < low, low, select(x > 1 - low, 1 - low, x))
        return _C_ops.log(x / (1 - x))

    def slope(x: Tensor) -> Tensor:
        return select((x < low) | (x > 1 - low), 0 if clamps else math.nan, reciprocal(x * (1 - x)))

    return real_pointwise(with_slopes(value, slope), input)


def _over_squared_radius(numerator: Tensor, x: Tensor, y: Tensor) -> Tensor:
    squared = x * x + y * y
    return numerator / select(is_zero(squared), math.inf, squared)


_atan2 = with_slopes(
    elementwise(lambda y, x: _C_ops.atan2(*broadcast(y, x)), np.arctan2),
    lambda y, x: _over_squared_radius(x, x, y),
    lambda y, x: _over_squared_radius(-y, x, y),
)


@op(aliases=["arctan2"], inplace=True)
def atan2(input: Tensor, other: Tensor) -> Tensor:
    return real_pointwise(_atan2, input, other)


_hypot: Formula = with_slopes(
    lambda x, y: _C_ops.abs(_C_ops.complex(*broadcast(x, y))),
    lambda x, y: x / _hypot(x, y),
    lambda x, y: y / _hypot(x, y),
)


@op(inplace=True)
def hypot(input: Tensor, other: Tensor) -> Tensor:
    return real_pointwise(_hypot, input, other)


def _log_of_sum(x: Tensor, y: Tensor) -> Tensor:
    first, second = (paddle.real(x), paddle.real(y)) if kind(x.dtype) == COMPLEX else (x, y)
    swapped = first < second
    high, low = select(swapped, y, x), select(swapped, x, y)
    return high + _C_ops.log1p(_exp(select((first == second) & paddle.isinf(first), 0, low - high)))


def _share(x: Tensor, y: Tensor) -> Tensor:
    """`exp(x)` as a share of `exp(x) + exp(y)`."""
    gap = x - y
    if kind(gap.dtype) != COMPLEX:
        return sigmoid(gap)
    return select(paddle.real(gap) < -80, exp(gap), sigmoid(gap))  # the complex kernel overflows to NaN


_logaddexp = with_slopes(_log_of_sum, _share, lambda x, y: _share(y, x))


@op()
def logaddexp(input: Tensor, other: Tensor) -> Tensor:
    return pointwise(_logaddexp, input, other, floating=True)


@op()
def logaddexp2(input: Tensor, other: Tensor) -> Tensor:
    return real_pointwise(in_double(lambda x, y: _logaddexp(x * _LN2, y * _LN2) / _LN2), input, other)


def times_logarithm(logarithm: Operation, shift: int) -> Formula:
    """`x * logarithm(y)`, which is 0 where x is. The logarithm is that of `y + shift`."""

    def adjoint(x: Tensor, y: Tensor, _: Tensor, grad: Tensor) -> tuple[Tensor | None, Tensor | None]:
        to_x = None if x.stop_gradient else select(is_zero(x) & (y <= -shift), 0, product(grad, y))
        return to_x, None if y.stop_gradient else grad * x / (y + shift)

    @with_adjoint(adjoint)
    def product(x: Tensor, y: Tensor) -> Tensor:
        return select(is_zero(x) & ~paddle.isnan(y), 0, x * logarithm(y))

    return product


_xlogy = times_logarithm(log, 0)


@op(inplace=True)
def xlogy(input: Operand, other: Operand) -> Tensor:
    return real_pointwise(_xlogy, input, other)
