"""`None` from a `Function.backward`, for an argument that is not a leaf.

Paddle's kernels crash on a missing gradient, so zeros flow in its place. A leaf that only those zeros reach must still
get no gradient, or an optimizer would decay it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import paddle

from .._core.dtypes import Tensor
from .._core.grads import assign_grad
from .._core.nodes import graph_nodes, is_accumulation, node_of
from ._leaves import leaves_at

# In torch too, a Function that receives no gradient runs on zeros and passes on what it returns.
_RUNS_ON_ZEROS = "GradNodePyLayer__Output"


class AbsentGradients:
    """Counts, for each node of one pass, the edges that may still bring it a real gradient."""

    def __init__(self, outputs: Sequence[Tensor]) -> None:
        self.nodes = {node.node_ptr(): node for node in graph_nodes(outputs)}
        ends = [*map(node_of, outputs), *(each for node in self.nodes.values() for each in node.next_functions)]
        self.edges = Counter(node.node_ptr() for node in ends if node is not None)
        self.without_gradient: list[Tensor] = []

    def remove_edge_to(self, address: int) -> None:
        losing, ends = [address], []
        while losing:
            self.edges[address := losing.pop()] -= 1
            if self.edges[address] == 0 and not (node := self.nodes[address]).name().startswith(_RUNS_ON_ZEROS):
                losing += [source.node_ptr() for source in node.next_functions if source is not None]
                ends += [address] if is_accumulation(node) else []
        self.without_gradient += [leaf for leaf in leaves_at(ends) if leaf._grad_ivar() is None]

    def is_unreached(self, address: int) -> bool:
        return self.edges[address] == 0

    def reset_unreached_gradients(self) -> None:
        """After a pass that accumulates. A pass nested in it, as a checkpoint's is, may have left real values."""
        for leaf in self.without_gradient:
            if (gradient := leaf._grad_ivar()) is not None and not paddle.any(paddle.abs(gradient.detach()) > 0):
                assign_grad(leaf, None)
