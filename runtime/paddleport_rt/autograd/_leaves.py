"""Finding the tensors at the ends of Paddle's backward graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from .._core.dtypes import Tensor
from .._core.leaves import live_leaves
from .._core.nodes import graph_nodes, is_accumulation, node_of


def leaf_addresses(outputs: Sequence[Tensor]) -> set[int]:
    """The addresses of the accumulation nodes, at which the graph ends."""
    return {node.node_ptr() for node in graph_nodes(outputs) if is_accumulation(node)}


def leaves(outputs: Sequence[Tensor]) -> Iterator[Tensor]:
    return leaves_at(leaf_addresses(outputs))


def leaves_at(addresses: Iterable[int]) -> Iterator[Tensor]:
    """The leaves with these accumulation nodes, as far as they are still alive."""
    wanted = set(addresses)
    for leaf in live_leaves():
        if (node := node_of(leaf)) is not None and node.node_ptr() in wanted:
            wanted.remove(node.node_ptr())
            yield leaf
