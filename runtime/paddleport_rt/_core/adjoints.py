"""Gradients written by hand for matrix kernels and transforms.

Paddle's own have no second derivative and often no complex form. A rule here is made of Paddle operations, so it
can be differentiated again.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import paddle

from .dtypes import FLOATING, Tensor, cast, kind
from .errors import refuse
from .places import on_place_of_inputs
from .py_layers import PyLayer
from .second_order import stop_if_freed
from .surrogates import wants_gradient


def _fit(gradient: Tensor | None, tensor: Tensor) -> Tensor:
    """Undo broadcasting and promotion."""
    if gradient is None:
        zeros = paddle.zeros_like(tensor)
        # Paddle's second derivative of `unsqueeze` and `squeeze` crashes on an empty gradient that is a constant.
        zeros.stop_gradient = not (0 in tensor.shape and paddle.is_grad_enabled())
        return zeros
    if gradient.shape != tensor.shape:
        extra = gradient.ndim - tensor.ndim
        dims = [dim for dim in range(gradient.ndim) if dim < extra or tensor.shape[dim - extra] == 1]
        gradient = paddle.reshape(paddle.sum(gradient, dims), tensor.shape)
    return cast(gradient, tensor.dtype)


def _as_tuple(result: Any) -> tuple[Tensor, ...]:
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)


def _held(tensor: Tensor) -> Tensor:
    """A second tensor object on the same values.

    A PyLayer saves the object itself, which a later in-place write would change.
    """
    if 0 in tensor.shape or (tensor.is_leaf and not tensor.stop_gradient):
        return tensor
    return paddle._C_ops.reshape(tensor, tensor.shape)


class _WithAdjoint(PyLayer):
    @staticmethod
    def forward(ctx: Any, functions: Sequence[Callable[..., Any]], *inputs: Tensor) -> Any:
        kernel, ctx.adjoint, ctx.differentiable = functions
        ctx.wanted = [not tensor.stop_gradient for tensor in inputs]
        result = kernel(*inputs)
        # Detached, because an output that its own node holds would never be freed.
        ctx.outputs = [output.detach() for output in _as_tuple(result)]
        ctx.save_for_backward(*inputs)
        ctx.set_materialize_grads(False)
        return result

    @staticmethod
    @on_place_of_inputs
    def backward(ctx: Any, *gradients: Tensor | None) -> Any:
        inputs = ctx.saved_tensor()
        found: Sequence[Tensor | None] = [None] * len(inputs)
        if any(gradient is not None for gradient in gradients) and all(0 not in tensor.shape for tensor in inputs):
            outputs = _as_tuple(ctx.differentiable(*inputs)) if paddle.is_grad_enabled() else ctx.outputs
            found = _as_tuple(ctx.adjoint(*inputs, *outputs, *gradients))
        return tuple(_fit(*pair) if wanted else None for wanted, *pair in zip(ctx.wanted, found, inputs))


def with_adjoint(adjoint: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give `kernel(*inputs, **options)` the gradient `adjoint(*inputs, *outputs, *output_gradients, **options)`.

    The gradient of an unused output is None.
    """

    def decorate(kernel: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(kernel)
        def call(*inputs: Tensor, **options: Any) -> Any:
            for tensor in inputs:
                if not tensor.stop_gradient:
                    break
            else:
                return kernel(*inputs, **options) if options else kernel(*inputs)
            if not (paddle.in_dynamic_mode() and paddle.is_grad_enabled()):
                result = kernel(*inputs, **options)
                if not paddle.in_dynamic_mode() and wants_gradient(*inputs) and not wants_gradient(*_as_tuple(result)):
                    refuse("paddle.jit.to_static", "this operation has no gradient when traced; trace under no_grad()")
                return result
            functions = [functools.partial(each, **options) for each in (kernel, adjoint, call)]
            result = _WithAdjoint.apply(functions, *map(_held, inputs))
            for output in _as_tuple(result):
                if kind(output.dtype) < FLOATING:  # `mark_non_differentiable` would keep the graph alive for ever
                    output.stop_gradient = True
                elif not output.stop_gradient:
                    output._register_grad_hook(functools.partial(stop_if_freed, weakref.ref(functions[1])))
            return result

        return call

    return decorate


def no_derivative(*_: Any, **__: Any) -> Any:
    """The adjoint of a function that torch does not differentiate either."""
    raise NotImplementedError("the derivative of this operation is not implemented")
