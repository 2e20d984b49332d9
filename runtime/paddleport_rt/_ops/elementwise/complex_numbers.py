"""Magnitude, sign and angle, and making complex numbers."""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core.adjoints import with_adjoint
from ..._core.dtypes import COMPLEX, FLOATING, Tensor, cast, kind
from ..._core.overlaps import check_distinct
from ..._core.registry import op, register
from ..._core.second_order import is_recording
from ..._core.values import is_readable, may_have_nan
from ..._core.writes import call_in_place
from ..._core.zero_gradients import is_all_finite
from .operands import (
    broadcast,
    check_not_bool,
    float32,
    float64,
    is_wide_float,
    is_zero,
    pointwise,
    select,
    with_slopes,
)


def may_have_nan_gradient(x: Tensor) -> bool:
    """Paddle's slope of `abs` is `x / |x|`: NaN at NaN and infinity, even where a mask has dropped the element."""
    return is_recording(x) and not (is_wide_float(x) and is_readable(x) and is_all_finite(x))


def _real_abs(x: Tensor) -> Tensor:
    return _abs_with_sign(x) if may_have_nan_gradient(x) else _C_ops.abs(x)


@op(name="abs", aliases=["absolute"])
def absolute(input: Tensor) -> Tensor:
    if is_wide_float(input):
        return _C_ops.abs(input) if input.stop_gradient else _real_abs(input)
    check_not_bool("abs", input)
    return _modulus(input) if kind(input.dtype) == COMPLEX else pointwise(_real_abs, input)


def _abs_in_place(input: Tensor) -> Tensor:
    if kind(input.dtype) == COMPLEX:
        raise RuntimeError("abs_ cannot write a real result into a complex tensor; use abs")
    check_distinct(input)
    return call_in_place(absolute, input, (), {})


register("abs_", _abs_in_place)
register("absolute_", _abs_in_place, function=False)

_sign = with_slopes(lambda x: cast(x > 0, x.dtype) - cast(x < 0, x.dtype) if may_have_nan(x) else _C_ops.sign(x), None)
_abs_with_sign = with_slopes(_C_ops.abs, _sign)


@op(inplace=True)
def sign(input: Tensor) -> Tensor:
    return pointwise(_sign, input, highest=FLOATING)


@op(inplace=True)
def sgn(input: Tensor) -> Tensor:
    if kind(input.dtype) != COMPLEX:
        return sign(input)
    at_zero = is_zero(input)
    safe = select(at_zero, 1, input)
    return select(at_zero, 0, safe / cast(_modulus(safe), input.dtype))


def _angle_adjoint(z: Tensor, _: Tensor, grad: Tensor) -> Tensor:
    at_zero = is_zero(z)
    return select(at_zero, 0, _complex(paddle.zeros_like(grad), grad) / _C_ops.conj(select(at_zero, 1, z)))


_complex_angle = with_adjoint(_angle_adjoint)(lambda z: _C_ops.angle(z))
_real_angle = with_slopes(lambda x: select(paddle.isnan(x), x, cast(x < 0, x.dtype) * math.pi), None)


@op()
def angle(input: Tensor) -> Tensor:
    return _complex_angle(input) if kind(input.dtype) == COMPLEX else pointwise(_real_angle, input, floating=True)


@op(inplace=True)
def conj_physical(input: Tensor) -> Tensor:
    return _C_ops.conj(input) if kind(input.dtype) == COMPLEX else input


_complex = with_adjoint(lambda real, imag, _, grad: (paddle.real(grad), paddle.imag(grad)))(
    lambda real, imag: _C_ops.complex(real, imag)
)


def _parts(first: Tensor, second: Tensor) -> tuple[Tensor, ...]:
    if first.dtype != second.dtype or first.dtype not in (float32, float64):
        raise RuntimeError(f"Expected both inputs to be float32 or both float64, but got {first.dtype}, {second.dtype}")
    return broadcast(first, second)


@op(name="complex", method=False)
def from_parts(real: Tensor, imag: Tensor) -> Tensor:
    return _complex(*_parts(real, imag))


def _polar_adjoint(size: Tensor, phase: Tensor, _: Tensor, grad: Tensor) -> tuple[Tensor, Tensor]:
    turned = grad * _polar(paddle.ones_like(phase), -phase)
    # torch takes the direction from the result, so this is not the derivative at a size of zero or less.
    return paddle.real(turned) * _sign(size), paddle.imag(turned) * size


@with_adjoint(_polar_adjoint)
def _polar(size: Tensor, phase: Tensor) -> Tensor:
    return _C_ops.complex(size * _C_ops.cos(phase), size * _C_ops.sin(phase))


@op(method=False)
def polar(abs: Tensor, angle: Tensor) -> Tensor:
    return _polar(*_parts(abs, angle))


_modulus = with_adjoint(lambda z, _, grad: cast(grad, z.dtype) * sgn(z))(lambda z: _C_ops.abs(z))
