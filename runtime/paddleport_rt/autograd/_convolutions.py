"""Paddle's second derivative of `conv2d` is wrong after a pass that took the weight's gradient and not the input's."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.py_layers import PartialPass, graph_nodes
from ._leaves import leaves_at


def _nearest_leaf(start: Any) -> Tensor:
    seen, waiting = set(), deque([start])
    while waiting:
        node = waiting.popleft()
        if node is None or node.node_ptr() in seen:
            continue
        seen.add(node.node_ptr())
        waiting += node.next_functions
        if node.name() == "GradNodeAccumulation":
            for leaf in leaves_at([node.node_ptr()]):
                return leaf
    refuse("create_graph=True", "Paddle needs the leaf that a convolution's input came from; keep it, or detach() it")


def leaves_to_reach(outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> Iterator[Tensor]:
    """Further ends for the pass, which make it take the input's gradient wherever it takes the weight's."""
    partial = PartialPass(outputs, inputs)
    for node in graph_nodes(outputs):
        if node.name().startswith("Conv2dGradNode") and node.node_ptr() not in partial.cut_nodes:
            source = node.next_functions[0]
            if source is not None and source.node_ptr() in partial.cut_nodes:
                yield _nearest_leaf(source)
