"""Where Paddle's higher derivatives of `conv2d` are silently wrong.

The second lacks terms after a pass that took the weight's gradient and not the input's. The third is left out.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.nodes import is_accumulation
from .._core.passes import stop_pass
from .._core.py_layers import PartialPass, PyLayer
from ._leaves import leaves_at


def _nearest_leaf(start: Any) -> Tensor:
    seen, waiting = set(), deque([start])
    while waiting:
        node = waiting.popleft()
        if node is None or node.node_ptr() in seen:
            continue
        seen.add(node.node_ptr())
        waiting += node.next_functions
        if is_accumulation(node):
            for leaf in leaves_at([node.node_ptr()]):
                return leaf
    refuse("create_graph=True", "Paddle needs the leaf that a convolution's input came from; keep it, or detach() it")


def extra_leaves_needed(partial: PartialPass) -> Iterator[Tensor]:
    """Extra leaves to ask for, so that Paddle computes a convolution's input gradient along with its weight's."""
    for node in partial.nodes.values():
        if node.name().startswith("Conv2dGradNode") and node.node_ptr() not in partial.cut_nodes:
            source = node.next_functions[0]
            if source is not None and source.node_ptr() in partial.cut_nodes:
                yield _nearest_leaf(source)


class _LastDerivative(PyLayer):
    """A copy of a gradient that depends on `sources`, and stops any pass that comes to it."""

    @staticmethod
    def forward(ctx: Any, gradient: Tensor, *sources: Tensor) -> Tensor:
        return paddle.assign(gradient)

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> None:
        stop_pass("create_graph=True", "Paddle has no third derivative of conv1d and conv2d")


def takes_second_derivative(partial: PartialPass) -> bool:
    return any(
        node.name().startswith("Conv2dDoubleGradNode") and node.node_ptr() not in partial.cut_nodes
        for node in partial.nodes.values()
    )


def without_further_derivative(gradient: Tensor | None, outputs: Sequence[Tensor]) -> Any:
    """Wrap a gradient of `outputs` so that it can be read, and raises if it is differentiated again."""
    if gradient is None:
        return None
    return _LastDerivative.apply(gradient.detach(), *outputs)
