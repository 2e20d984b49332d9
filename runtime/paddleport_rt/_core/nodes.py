"""Reading a tensor's node in the graph without keeping the graph alive."""

from __future__ import annotations

import ctypes
import functools
import sys
from typing import Any

import paddle

from .dtypes import Tensor
from .errors import refuse, unsupported

# Paddle fails on any hook of a node that takes a list of tensors.
TAKING_LISTS = ("Concat", "Stack", "AddN", "BroadcastTensors", "Einsum")


@functools.cache
def _reading_leaks() -> bool:
    """Paddle 3.3 adds a reference on each read of `grad_fn`, so that the node and all behind it are never freed."""
    tensor = paddle.to_tensor(0.0, stop_gradient=False)
    node = tensor.grad_fn
    before = sys.getrefcount(node)
    return node is not None and tensor.grad_fn is node and sys.getrefcount(node) == before + 1


def register_hook(node: Any, hook: Any) -> Any:
    """`grad_fn.register_hook`, for a hook that only wants to know that the pass has come by."""
    why = "Paddle's graph has other nodes than torch's; use Tensor.register_hook to read or change a gradient"

    if node.name().startswith(TAKING_LISTS):
        refuse("grad_fn.register_hook", "Paddle cannot hook an operation that takes a list; use Tensor.register_hook")

    def call(produced: Any, received: Any) -> Any:
        hook(*[unsupported("the gradients of a grad_fn's hook", why)] * 2)
        return produced

    return node._register_post_hook(call)


def node_of(tensor: Tensor) -> Any:
    node = tensor.grad_fn
    if node is not None and _reading_leaks():
        ctypes.pythonapi.Py_DecRef(ctypes.py_object(node))
    return node
