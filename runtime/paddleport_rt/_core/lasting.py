"""Tensors that serve more than one backward pass, as `torch.linspace(0, 1, 9, requires_grad=True).view(-1, 1)` may.

A view, copy or cast saves nothing for its gradient, so torch can pass through it again and again. Paddle spends every
node. So those made from a leaf are remembered while they live, and a pass that meets one keeps its graph.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence

from .dtypes import Tensor
from .nodes import node_of
from .py_layers import graph_nodes

_LASTING: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()


def note(result: Tensor, *sources: Tensor) -> Tensor:
    """The result was made from the sources by an operation that saves nothing."""
    if type(result) is not Tensor or result.stop_gradient or result.is_leaf:
        return result
    for source in sources:
        if not (source.is_leaf or source.stop_gradient or id(source) in _LASTING.data):  # type: ignore[attr-defined]
            return result
    _LASTING[id(result)] = result
    return result


def are_behind(outputs: Sequence[Tensor]) -> bool:
    if not _LASTING:
        return False
    nodes = {node.node_ptr() for node in map(node_of, _LASTING.values()) if node is not None}
    return any(node.node_ptr() in nodes for node in graph_nodes(outputs))
