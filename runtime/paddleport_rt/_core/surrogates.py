"""Giving a value the gradient of another expression, where a kernel's own gradient is not torch's."""

from __future__ import annotations

from typing import Any

import paddle

from .dtypes import Tensor
from .py_layers import PyLayer
from .second_order import is_recording


class _Surrogate(PyLayer):
    @staticmethod
    def forward(ctx: Any, surrogate: Tensor, value: Any) -> Tensor:
        return value()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return grad.clone()


def wants_gradient(*tensors: Tensor) -> bool:
    """Like `is_recording`, but also while tracing."""
    return paddle.is_grad_enabled() and not all(tensor.stop_gradient for tensor in tensors)


def with_gradient_of(surrogate: Tensor, value: Tensor) -> Tensor:
    """`value`, differentiated as `surrogate`, which has its shape and dtype."""
    if not isinstance(surrogate, Tensor) and wants_gradient(surrogate):
        finite = paddle.where(paddle.isfinite(surrogate), surrogate, paddle.zeros_like(surrogate))
        return value.detach() + (finite - finite.detach())
    return _Surrogate.apply(surrogate, value.detach) if is_recording(surrogate) else value


class _Constant(PyLayer):
    @staticmethod
    def forward(ctx: Any, value: Any, *inputs: Tensor) -> Tensor:
        ctx.inputs = [(tensor.shape, tensor.dtype, tensor.place) for tensor in inputs]
        return value()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, ...]:
        return tuple(paddle._C_ops.full(shape, 0, dtype, place) for shape, dtype, place in ctx.inputs)


def with_zero_gradient(value: Tensor, *inputs: Tensor) -> Tensor:
    linked = [tensor for tensor in inputs if is_recording(tensor)]
    return _Constant.apply(value.detach, *linked) if linked else value
