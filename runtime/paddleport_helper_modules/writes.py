"""Writing to a tensor in place, so that every name for it sees the change."""

import builtins
import operator
from typing import Any

import paddle

from .arithmetic import lerp
from .dispatch import _like, _method
from .indexing import index_add, index_copy, scatter
from .tensors import clamp


def _write(input: Any, values: Any) -> Any:
    is_recorded = not paddle.in_dynamic_mode()  # a static graph has no shared memory
    if paddle.is_grad_enabled() and not is_recorded:  # a leaf that requires a gradient here is itself a gradient
        is_recorded = not values.stop_gradient if input.stop_gradient else not input.is_leaf
    if is_recorded and input.ndim and 0 not in input.shape:
        input[...] = values
    elif is_recorded:  # Paddle's assignment by index needs a dimension and an element
        paddle.assign(paddle.where(paddle.zeros_like(input, "bool"), input, values), input)
    elif 0 not in input.shape:
        input.detach().unsqueeze(0)[...] = values.detach().to(input.place)
    return input


@_method
def copy_(input: Any, other: Any, non_blocking: bool = False) -> Any:
    """Paddle's takes the shape of its source, and passes no gradient. `non_blocking` would only save time."""
    return _write(input, _like(other, input.dtype))


def _update(input: Any, operation: Any, other: Any) -> Any:
    old = input.clone() if paddle.is_grad_enabled() else input  # autograd may keep the old value
    new = operation(old, other.astype(input.dtype) if paddle.is_tensor(other) else other)
    return _write(input, new.astype(input.dtype))


@_method
def add_(input: Any, other: Any, *, alpha: Any = 1) -> Any:
    return _update(input, operator.add, other if alpha == 1 else other * alpha)


@_method
def sub_(input: Any, other: Any, *, alpha: Any = 1) -> Any:
    return _update(input, operator.sub, other if alpha == 1 else other * alpha)


@_method
def mul_(input: Any, other: Any) -> Any:
    return _update(input, operator.mul, other)


@_method
def div_(input: Any, other: Any) -> Any:
    return _update(input, operator.truediv, other)


@_method
def pow_(input: Any, exponent: Any) -> Any:
    return _update(input, operator.pow, exponent)


@_method
def addcmul_(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _update(input, operator.add, tensor1 * tensor2 * _like(value, input.dtype))


@_method
def addcdiv_(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _update(input, operator.add, tensor1 / tensor2 * value)


@_method
def scatter_(input: Any, dim: int, index: Any, src: Any = None, *, value: Any = None) -> Any:
    return _write(input, scatter(input.clone(), dim, index, src, value=value))


@_method
def index_add_(input: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    return _write(input, index_add(input.clone(), dim, index, source, alpha=alpha))


@_method
def index_copy_(input: Any, dim: int, index: Any, source: Any) -> Any:
    return _write(input, index_copy(input.clone(), dim, index, source))


@_method
def clamp_(input: Any, min: Any = None, max: Any = None) -> Any:
    return _write(input, clamp(input.clone(), min, max))


@_method
def clamp_min_(input: Any, min: Any) -> Any:
    return clamp_(input, min)


@_method
def clamp_max_(input: Any, max: Any) -> Any:
    return clamp_(input, None, max)


@_method
def lerp_(input: Any, end: Any, weight: Any) -> Any:
    return _write(input, lerp(input.clone(), end, weight))


@_method
def fill_diagonal_(input: Any, fill_value: Any) -> Any:
    input[(paddle.arange(builtins.min(input.shape), device=input.place),) * input.ndim] = _like(fill_value, input.dtype)
    return input


def vector_to_parameters(vec: Any, parameters: Any) -> None:
    start = 0
    for each in parameters:
        _write(each.detach(), vec.detach()[start : (start := start + each.size)].reshape(each.shape))


def parameters_to_vector(parameters: Any) -> Any:
    return paddle.concat([each.reshape([-1]) for each in parameters])


def iadd(target: Any, value: Any) -> Any:
    """In Paddle `+=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.add, value)
    target += value
    return target


def isub(target: Any, value: Any) -> Any:
    """In Paddle `-=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.sub, value)
    target -= value
    return target


def imul(target: Any, value: Any) -> Any:
    """In Paddle `*=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.mul, value)
    target *= value
    return target


def itruediv(target: Any, value: Any) -> Any:
    """In Paddle `/=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.truediv, value)
    target /= value
    return target


def ifloordiv(target: Any, value: Any) -> Any:
    """In Paddle `//=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.floordiv, value)
    target //= value
    return target


def iand(target: Any, value: Any) -> Any:
    """In Paddle `&=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.and_, value)
    target &= value
    return target


def ior(target: Any, value: Any) -> Any:
    """In Paddle `|=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.or_, value)
    target |= value
    return target


def imod(target: Any, value: Any) -> Any:
    """In Paddle `%=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.mod, value)
    target %= value
    return target


def ipow(target: Any, value: Any) -> Any:
    """In Paddle `**=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.pow, value)
    target **= value
    return target


def ixor(target: Any, value: Any) -> Any:
    """In Paddle `^=` binds a new tensor, which other names for the old one do not see."""
    if paddle.is_tensor(target):
        return _update(target, operator.xor, value)
    target ^= value
    return target
