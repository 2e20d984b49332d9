"""Arithmetic between dtypes that Paddle does not promote."""

import operator
from typing import Any

import paddle

from .dispatch import _like, _method, _result_type


def _from_numpy(value: Any) -> Any:
    return paddle.to_tensor(value) if value.ndim else value.item()


def _promoted(left: Any, right: Any) -> tuple[Any, Any]:
    if not paddle.is_tensor(left) and not paddle.is_tensor(right):
        return left, right
    left, right = (_from_numpy(each) if type(each).__module__ == "numpy" else each for each in (left, right))
    dtype = _result_type(left, right)
    return _like(left, dtype), _like(right, dtype)


def add(left: Any, right: Any) -> Any:
    """Paddle refuses a mask or integers beside a tensor of another dtype."""
    return operator.add(*_promoted(left, right))


def sub(left: Any, right: Any) -> Any:
    """Paddle refuses a mask or integers beside a tensor of another dtype."""
    return operator.sub(*_promoted(left, right))


def mul(left: Any, right: Any) -> Any:
    """Paddle refuses a mask or integers beside a tensor of another dtype."""
    return operator.mul(*_promoted(left, right))


def truediv(left: Any, right: Any) -> Any:
    """Paddle's quotient of two masks is a mask."""
    left, right = _promoted(left, right)
    are_masks = getattr(left, "dtype", None) is paddle.bool
    return left.astype("float32") / right.astype("float32") if are_masks else left / right


def floordiv(left: Any, right: Any) -> Any:
    """Paddle gives a 0-d tensor one dimension, and promotes to a 0-d divisor's dtype."""
    left, right = _promoted(left, right)
    quotient = operator.floordiv(left, right)
    return quotient.reshape([]) if paddle.is_tensor(left) and not left.ndim + right.ndim else quotient


def plus(input: Any, other: Any, *, alpha: Any = 1) -> Any:
    """The method `add`, where the receiver may be no tensor."""
    return add(input, other if alpha == 1 else other * alpha) if paddle.is_tensor(input) else input.add(other)


def power(base: Any, exponent: Any) -> Any:
    """Paddle rounds a number in the exponent to float32, and its gradient for complex numbers is wrong."""
    left, right = _promoted(base, exponent)
    if not paddle.is_tensor(left) or not left.is_complex():
        return left**right
    if isinstance(exponent, int) and exponent > 0:
        return left * power(left, exponent - 1) if exponent > 1 else left.clone()
    return (right * left.log()).exp()


@_method
def pow(input: Any, exponent: Any) -> Any:
    return power(input, exponent)


@_method
def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Any:
    """A rounded quotient has a gradient of zero."""
    if rounding_mode is None:
        return truediv(input, other)
    left, right = _promoted(input, other)
    if rounding_mode == "floor":
        quotient = floordiv(left.detach(), right.detach())
    else:
        quotient = floordiv(left.detach().abs(), right.detach().abs()) * (left.sign() * right.sign()).detach()
    return quotient if left.stop_gradient and right.stop_gradient else quotient + (left + right) * 0


@_method
def lerp(input: Any, end: Any, weight: Any) -> Any:
    """Paddle's gives the weight no gradient."""
    return input + (end - input) * weight


@_method
def outer(input: Any, vec2: Any) -> Any:
    return mul(input.unsqueeze(1), vec2.unsqueeze(0))


@_method
def maximum(input: Any, other: Any) -> Any:
    return paddle.maximum(*_promoted(input, other))


@_method
def minimum(input: Any, other: Any) -> Any:
    return paddle.minimum(*_promoted(input, other))
