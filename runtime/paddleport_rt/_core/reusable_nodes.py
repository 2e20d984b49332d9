"""Tensors that are used in several backward passes, such as `torch.linspace(0, 1, 9, requires_grad=True).view(-1, 1)`.

A view, copy or cast saves nothing for its gradient, so torch can pass through it many times. Paddle frees every node
after one pass. So we track such results of leaves while they live, and a pass that reaches one retains its graph.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence

from .dtypes import Tensor
from .nodes import graph_nodes, node_of

_REUSABLE: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()


def track(result: Tensor, *sources: Tensor) -> Tensor:
    """Track a result that an operation which saves no tensors made from these sources."""
    if type(result) is not Tensor or result.stop_gradient or result.is_leaf:
        return result
    for source in sources:
        if not (source.is_leaf or source.stop_gradient or id(source) in _REUSABLE.data):  # type: ignore[attr-defined]
            return result
    _REUSABLE[id(result)] = result
    return result


def is_any_in_graph_of(outputs: Sequence[Tensor]) -> bool:
    if not _REUSABLE:
        return False
    nodes = {node.node_ptr() for node in map(node_of, _REUSABLE.values()) if node is not None}
    return any(node.node_ptr() in nodes for node in graph_nodes(outputs))
