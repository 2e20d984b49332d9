"""Writing to a tensor in place, so that every name for it sees the change."""

import operator
from typing import Any

import paddle

from .dispatch import _like, _method
from .tensors import index_add, scatter


@_method
def copy_(input: Any, other: Any, non_blocking: bool = False) -> Any:
    """Paddle's takes the shape of its source, and passes no gradient."""
    values = _like(other, input.dtype)
    is_recorded = paddle.is_grad_enabled() and not (input.stop_gradient and values.stop_gradient) and not _is_gradient(input)
    if is_recorded and input.ndim:
        input[...] = values
    elif is_recorded:  # Paddle's assignment by index needs a dimension
        paddle.assign(values.reshape([]), input)
    elif 0 not in input.shape:
        input.detach().unsqueeze(0)[...] = values.detach().to(input.place, blocking=not non_blocking)
    return input


def _is_gradient(tensor: Any) -> bool:
    """In Paddle a gradient requires a gradient itself. torch writes to no other such leaf."""
    return bool(tensor.is_leaf and not tensor.stop_gradient)


def _update(input: Any, operation: Any, other: Any) -> Any:
    # Autograd may keep the old value, which the write would spoil.
    old = input.clone() if paddle.is_grad_enabled() else input
    return copy_(input, operation(old, other.astype(input.dtype) if paddle.is_tensor(other) else other))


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
def addcmul_(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _update(input, operator.add, tensor1 * tensor2 * value)


@_method
def addcdiv_(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _update(input, operator.add, tensor1 / tensor2 * value)


@_method
def scatter_(input: Any, dim: int, index: Any, src: Any = None, *, value: Any = None) -> Any:
    return copy_(input, scatter(input.clone(), dim, index, src, value=value))


@_method
def index_add_(input: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    return copy_(input, index_add(input.clone(), dim, index, source, alpha=alpha))


def iadd(target: Any, value: Any) -> Any:
    """`+=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.add, value) if paddle.is_tensor(target) else operator.iadd(target, value)


def isub(target: Any, value: Any) -> Any:
    """`-=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.sub, value) if paddle.is_tensor(target) else operator.isub(target, value)


def imul(target: Any, value: Any) -> Any:
    """`*=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.mul, value) if paddle.is_tensor(target) else operator.imul(target, value)


def itruediv(target: Any, value: Any) -> Any:
    """`/=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.truediv, value) if paddle.is_tensor(target) else operator.itruediv(target, value)


def ifloordiv(target: Any, value: Any) -> Any:
    """`//=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.floordiv, value) if paddle.is_tensor(target) else operator.ifloordiv(target, value)


def iand(target: Any, value: Any) -> Any:
    """`&=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.and_, value) if paddle.is_tensor(target) else operator.iand(target, value)


def ior(target: Any, value: Any) -> Any:
    """`|=`. In Paddle it binds a new tensor, which other names do not see."""
    return _update(target, operator.or_, value) if paddle.is_tensor(target) else operator.ior(target, value)
