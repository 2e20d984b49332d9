"""Higher derivatives for fused kernels, where Paddle has none or a wrong one.

The forward pass and an ordinary backward pass run Paddle's kernels. Only a backward pass with `create_graph` takes
a formula made of differentiable operations. The formula is explicit because `paddle.grad` inside `paddle.grad`
crashes the process.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle.base import core

from .dtypes import Tensor
from .nodes import node_of
from .places import on_place_of_inputs
from .py_layers import PyLayer

Kernel = Callable[..., Any]


class _Kernels:
    """Lives as long as Paddle keeps the layer's context, which is until one backward pass has run it."""

    def __init__(self, forward: Kernel, backward: Kernel, formula: Kernel, reads: Sequence[bool] | None) -> None:
        self.forward, self.backward, self.formula, self.reads = forward, backward, formula, reads


def stop_if_freed(kernels: weakref.ref[Any], _: Tensor) -> None:
    if kernels() is None:  # Paddle would crash
        raise RuntimeError("backward reached this graph a second time. Give the earlier pass retain_graph=True.")


class _Fused(PyLayer):
    @staticmethod
    def forward(ctx: Any, kernels: _Kernels, *tensors: Tensor | None) -> Tensor:
        saved, ctx.versions = tensors, ()
        if kernels.reads is not None:
            saved = tuple([tensor if is_read else None for tensor, is_read in zip(tensors, kernels.reads)])
            ctx.versions = [(weakref.ref(each), each.inplace_version) for each in saved if each is not None]
            ctx.saved_with_history = sum([each is not None and not each.stop_gradient for each in saved])
        ctx.save_for_backward(*[each for each in saved if each is not None])  # Paddle would pass None to a pack hook
        ctx.is_saved = [each is not None for each in saved]
        ctx.kernels = kernels
        ctx.wanted = [None if tensor is None else not tensor.stop_gradient for tensor in tensors]
        return kernels.forward(*tensors)

    @staticmethod
    @on_place_of_inputs
    def backward(ctx: Any, grad: Tensor) -> Any:
        for reference, version in ctx.versions:
            if (tensor := reference()) is not None and tensor.inplace_version != version:
                raise RuntimeError("a tensor that the gradient needs has been modified by an inplace operation")
        if (is_differentiated := core._has_grad()) and node_of(grad) is None:
            grad.stop_gradient = True  # Paddle may flag one that it has made from constants
        saved = iter(ctx.saved_tensor() if any(ctx.is_saved) else ())
        tensors = [next(saved) if is_saved else None for is_saved in ctx.is_saved]
        grads = (ctx.kernels.formula if is_differentiated else ctx.kernels.backward)(grad, *tensors)
        grads = grads if isinstance(grads, (tuple, list)) else (grads,)
        return tuple(each if wanted else None for each, wanted in zip(grads, ctx.wanted) if wanted is not None)


class _Recorded:
    """A kernel run in a graph of its own, which gives its first derivatives."""

    def __init__(self, kernel: Kernel, constants: Sequence[bool]) -> None:
        self.kernel, self.constants = kernel, constants  # noted now, because an input may be frozen later
        self.graph: tuple[Tensor, list[Tensor | None]] | None = None

    def record(self, tensors: Sequence[Tensor | None]) -> tuple[Tensor, list[Tensor | None]]:
        leaves = [None if tensor is None else tensor.detach() for tensor in tensors]
        for leaf, is_constant in zip(leaves, self.constants):
            if leaf is not None:
                leaf.stop_gradient = is_constant
        enabled = core._has_grad()
        core._set_has_grad(True)
        try:
            return self.kernel(*leaves), leaves
        finally:
            core._set_has_grad(enabled)

    def forward(self, *tensors: Tensor | None) -> Tensor:
        self.graph = self.record(tensors)
        self.version = self.graph[0].inplace_version
        return self.graph[0].detach()

    def backward(self, grad: Tensor, *tensors: Tensor | None) -> list[Tensor | None]:
        # A kernel's gradient may read its output, which the caller is free to overwrite.
        usable = self.graph if self.graph and self.graph[0].inplace_version == self.version else None
        (output, leaves), self.graph = usable or self.record(tensors), None
        core.eager.run_backward([output], [grad], False, None)
        return [None if leaf is None else leaf._grad_ivar() for leaf in leaves]


def is_recording(*tensors: Tensor | None) -> bool:
    """Whether an eager call on these tensors joins the graph."""
    for tensor in tensors:
        if tensor is not None and not tensor.stop_gradient:
            return isinstance(tensor, paddle.Tensor) and core._has_grad()
    return False


def _snapshot_view(tensor: Tensor | None) -> Tensor | None:
    """A view of the tensor. It keeps the present values and history if the tensor is later written in place."""
    return tensor if tensor is None or tensor.is_leaf else paddle._C_ops.reshape(tensor, tensor.shape)


def fused_kernel(
    kernel: Kernel,
    formula: Kernel,
    *tensors: Tensor | None,
    grad_kernel: Kernel | None = None,
    reads: Sequence[bool] | None = None,
) -> Tensor:
    """`kernel(*tensors)`, whose gradients under `create_graph` are `formula(grad, *tensors)`, one to a tensor.

    `grad_kernel` takes the same arguments, and saves an ordinary backward pass two copies. With `reads`, the gradients
    get None for each tensor that it does not flag, and a write to a flagged one is an error, as it is in torch.
    """
    if not is_recording(*tensors):
        return kernel(*tensors)
    if grad_kernel is None:
        recorded = _Recorded(kernel, [tensor is None or tensor.stop_gradient for tensor in tensors])
        kernel, grad_kernel = recorded.forward, recorded.backward
    kernels = _Kernels(kernel, grad_kernel, formula, reads)
    held = map(_snapshot_view, tensors) if reads is None or any(reads) else tensors
    output = _Fused.apply(kernels, *held)
    output._register_grad_hook(functools.partial(stop_if_freed, weakref.ref(kernels)))
    return output


def linear_map(kernel: Kernel, adjoint: Kernel, tensor: Tensor) -> Tensor:
    """`kernel(tensor)` for a linear kernel whose gradient is `adjoint(grad)`. It keeps no tensor."""

    def gradient(grad: Tensor, _: None) -> Tensor:
        return linear_map(adjoint, kernel, grad)

    return fused_kernel(kernel, gradient, tensor, grad_kernel=gradient, reads=(False,))


def linear_kernel(kernel: Kernel, tensor: Tensor, adjoint: Kernel | None = None) -> Tensor:
    """`kernel(tensor)` for a linear kernel. It needs no formula: the gradient of its gradient is itself.

    `adjoint(grad)` is a quicker way to the gradient, and may decline with None.
    """
    if not is_recording(tensor):
        return kernel(tensor)

    def again(grad: Tensor, _: Tensor) -> Tensor:
        return linear_kernel(kernel, grad)

    def by_paddle(grad: Tensor, tensor: Tensor) -> Tensor | None:
        return _Recorded(kernel, constants=[False]).backward(grad, tensor)[0]

    def transposed(grad: Tensor, tensor: Tensor) -> Tensor:
        return fused_kernel(lambda grad: by_paddle(grad, tensor), again, grad, grad_kernel=again)

    def quickly(grad: Tensor, tensor: Tensor) -> Tensor | None:
        found = adjoint(grad) if adjoint else None
        return by_paddle(grad, tensor) if found is None else found

    return fused_kernel(kernel, transposed, tensor, grad_kernel=adjoint and quickly)
