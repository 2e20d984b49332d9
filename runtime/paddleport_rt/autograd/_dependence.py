"""What a gradient that was taken with `create_graph=True` depends on.

Paddle says that each one requires a gradient, and ends its graph in leaves of its own making. In torch a constant
gradient requires none. And torch's gradient of a function such as `relu` still depends on the input, with a derivative
of zero, where Paddle's does not.
"""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Sequence
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._core.nodes import graph_nodes, is_accumulation, leading_to, node_of, nodes_from
from ._leaves import leaves_at


class _Record:
    """The findings of one pass. It is a hook of the gradients only so that it lives as long as their nodes."""

    def __init__(self, constants: dict[int, Any], flat: list[Any]) -> None:
        self.constants, self.flat = constants, flat
        self.inputs: dict[int, set[int]] = {}  # from a gradient's node, the nodes of the inputs that it belongs to

    def __call__(self, gradient: Tensor) -> None:
        pass

    def behind_flat_nodes(self, inputs: set[int]) -> set[int]:
        """All that lies behind the flat nodes on the way to these inputs."""
        on_the_way = leading_to(nodes_from(self.flat), inputs)
        sources = [each for node in self.flat for each in node.next_functions if each and each.node_ptr() in on_the_way]
        return {node.node_ptr() for node in nodes_from(sources)}


_records: weakref.WeakValueDictionary[int, _Record] = weakref.WeakValueDictionary()


def _constant_nodes(gradients: Sequence[Tensor], forward: dict[int, Any], earlier: set[_Record]) -> dict[int, Any]:
    """The nodes of these gradients that lead to no tensor of the program."""
    known = {at for record in earlier for at in record.constants}
    nodes = {node.node_ptr(): node for node in nodes_from([node_of(each) for each in gradients], ends=forward)}
    new = {at: node for at, node in nodes.items() if at not in forward}
    ends = [at for at, node in new.items() if is_accumulation(node)]
    real = (nodes.keys() - new.keys() - known) | {node_of(leaf).node_ptr() for leaf in leaves_at(ends)}
    varying = leading_to(new.values(), real)
    return {at: node for at, node in nodes.items() if at not in varying}


def settled(
    gradients: list[Any], inputs: Sequence[Tensor], forward: dict[int, Any], flat: Iterable[int]
) -> list[Tensor | None]:
    """The gradients of a pass through the `forward` graph, with the constant ones detached."""
    recorded = [each for each in gradients if each is not None and not each.stop_gradient]
    earlier = {each for at, each in list(_records.items()) if at in forward}
    record = _Record(_constant_nodes(recorded, forward, earlier), [forward[at] for at in flat if at in forward])

    # The derivative of a flat gradient is flat too.
    is_flat_again = any(each.flat for each in earlier)

    def settle(gradient: Tensor, input: Tensor) -> Tensor:
        source, node = node_of(input).node_ptr(), None if gradient.stop_gradient else node_of(gradient)
        if node is None or node.node_ptr() in record.constants:
            gradient = gradient.detach()
            if not (is_flat_again or record.behind_flat_nodes({source})):
                return gradient
            gradient.stop_gradient = False
            node = node_of(gradient := paddle.assign(gradient))
        if record.constants or record.flat:
            record.inputs.setdefault(node.node_ptr(), set()).add(source)
            _records[node.node_ptr()] = record
            gradient._register_grad_hook(record)
        return gradient

    return [None if gradient is None else settle(gradient, input) for gradient, input in zip(gradients, inputs)]


def reached_by_zeros(outputs: Sequence[Tensor]) -> set[int]:
    """The nodes to which torch's pass from these outputs sends zeros, by edges that Paddle's graph lacks."""
    with_flat = {at: record for at, record in list(_records.items()) if record.flat}
    reached: dict[_Record, set[int]] = {}
    for node in graph_nodes(outputs) if with_flat else ():
        if record := with_flat.get(node.node_ptr()):
            reached.setdefault(record, set()).update(record.inputs[node.node_ptr()])
    return {at for record, inputs in reached.items() for at in record.behind_flat_nodes(inputs)}
