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
    is_recorded = (
        paddle.is_grad_enabled() and not (input.stop_gradient and values.stop_gradient) and not _is_gradient(input)
    )
    is_recorded = is_recorded or not paddle.in_dynamic_mode()  # a static graph has no shared memory
    if is_recorded and input.ndim and 0 not in input.shape:
        input[...] = values
    elif is_recorded:  # Paddle's assignment by index needs a dimension and an element
        paddle.assign(paddle.where(paddle.zeros_like(input, "bool"), input, values), input)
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
    return copy_(input, scatter(input.clone(), dim, index, src, value=value))


@_method
def index_add_(input: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    return copy_(input, index_add(input.clone(), dim, index, source, alpha=alpha))


def _augmented(target: Any, operation: Any, in_place: Any, value: Any) -> Any:
    """`+=` and its kin. In Paddle they bind a new tensor, which other names do not see."""
    return _update(target, operation, value) if paddle.is_tensor(target) else in_place(target, value)


def iadd(target: Any, value: Any) -> Any:
    return _augmented(target, operator.add, operator.iadd, value)


def isub(target: Any, value: Any) -> Any:
    return _augmented(target, operator.sub, operator.isub, value)


def imul(target: Any, value: Any) -> Any:
    return _augmented(target, operator.mul, operator.imul, value)


def itruediv(target: Any, value: Any) -> Any:
    return _augmented(target, operator.truediv, operator.itruediv, value)


def ifloordiv(target: Any, value: Any) -> Any:
    return _augmented(target, operator.floordiv, operator.ifloordiv, value)


def iand(target: Any, value: Any) -> Any:
    return _augmented(target, operator.and_, operator.iand, value)


def ior(target: Any, value: Any) -> Any:
    return _augmented(target, operator.or_, operator.ior, value)
