"""Reading a tensor's node in the graph without keeping the graph alive."""

from __future__ import annotations

import ctypes
import functools
import sys
from typing import Any

import paddle

from .dtypes import Tensor


@functools.cache
def _reading_leaks() -> bool:
    """Paddle 3.3 adds a reference on each read of `grad_fn`, so that the node and all behind it are never freed."""
    tensor = paddle.to_tensor(0.0, stop_gradient=False)
    node = tensor.grad_fn
    before = sys.getrefcount(node)
    return node is not None and tensor.grad_fn is node and sys.getrefcount(node) == before + 1


def node_of(tensor: Tensor) -> Any:
    node = tensor.grad_fn
    if node is not None and _reading_leaks():
        ctypes.pythonapi.Py_DecRef(ctypes.py_object(node))
    return node
