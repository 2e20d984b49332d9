"""The base of the runtime's PyLayers, which mends two faults of Paddle's.

Paddle runs the hooks of a PyLayer's result and then drops the gradient that they return. And `paddle.grad` cuts the
edges that lead to none of its inputs, and then raises if a PyLayer returns a gradient for one.
"""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import paddle

from .dtypes import Tensor
from .errors import refuse
from .nodes import graph_nodes, leading_to, node_of


class PartialPass:
    """The context of one call of `paddle.grad`."""

    def __init__(self, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> None:
        self.outputs, self.inputs = outputs, inputs

    def __enter__(self) -> None:
        _running.partial = self

    def __exit__(self, *exception: object) -> None:
        _running.partial = None

    @functools.cached_property
    def nodes(self) -> dict[int, Any]:
        return {node.node_ptr(): node for node in graph_nodes(self.outputs)}

    @functools.cached_property
    def cut_nodes(self) -> set[int]:
        return self.nodes.keys() - leading_to(self.nodes.values(), [node_of(each).node_ptr() for each in self.inputs])


class _Running(threading.local):
    partial: PartialPass | None = None


_running = _Running()


@contextlib.contextmanager
def whole_pass() -> Iterator[None]:
    """A context for a full backward pass that runs inside `paddle.grad`, and so has none of its edges cut."""
    outer, _running.partial = _running.partial, None
    try:
        yield
    finally:
        _running.partial = outer


def hooked_gradient_slot(tensor: Tensor) -> tuple[dict[int, Tensor], int] | None:
    """The slot through which hooks pass a changed gradient to the PyLayer that made this tensor, if one did."""
    return vars(tensor).get("_hooked_slot") if node_of(tensor).name().startswith("GradNodePyLayer") else None


class _HookedGradients(dict[int, Tensor]):
    node: int | None = None  # the address of the PyLayer's node


_NODE_NAMES: set[str] = set()
_FREED: set[int] = set()  # the addresses of nodes that a whole pass has run


def reaches_freed_layer(outputs: Sequence[Tensor]) -> bool:
    """Paddle crashes if a partial pass starts on such a graph."""
    nodes = graph_nodes(outputs) if _FREED else ()
    return any(node.node_ptr() in _FREED and node.name() in _NODE_NAMES for node in nodes)


class PyLayer(paddle.autograd.PyLayer):
    @classmethod
    def apply(cls, *args: Any) -> Any:
        result = super().apply(*args)
        for output in result if isinstance(result, (tuple, list)) else (result,):
            if isinstance(output, Tensor) and not output.stop_gradient:
                _FREED.discard(address := node_of(output).node_ptr())
                if slot := vars(output).get("_hooked_slot"):
                    slot[0].node = address
                break
        return result

    def __init_subclass__(cls) -> None:
        _NODE_NAMES.add(f"GradNodePyLayer_{cls.__name__}")
        forward, backward = cls.forward, cls.backward

        def mended_forward(ctx: Any, *args: Any) -> Any:
            tensors = [arg for arg in args if isinstance(arg, paddle.Tensor)]
            ctx.sources = [None if tensor.stop_gradient else node_of(tensor).node_ptr() for tensor in tensors]
            ctx.saved_with_history = len(tensors) - ctx.sources.count(None)
            ctx.hooked = hooked = _HookedGradients()
            result = forward(ctx, *args)
            for position, output in enumerate(result if isinstance(result, (tuple, list)) else (result,)):
                output._hooked_slot = hooked, position
            return result

        def mended_backward(ctx: Any, *gradients: Any) -> Any:
            if _running.partial is None:
                _FREED.add(ctx.hooked.node)
            if hooked := ctx.hooked:
                gradients = tuple(hooked.pop(position, each) for position, each in enumerate(gradients))
            if paddle.is_grad_enabled() and (saved := ctx.container) is not None:
                tracked = [each for each in saved if each is not None and not each.stop_gradient]
                if len(tracked) < ctx.saved_with_history:
                    refuse("create_graph=True", "saved_tensors_hooks dropped the history of a saved tensor")
            results = backward(ctx, *gradients)
            if (partial := _running.partial) is None or len(ctx.sources) < 2:
                return results
            if all(at is None or at in partial.cut_nodes for at in ctx.sources):
                return results  # a needless node, run because it feeds a `cat`: Paddle has cut none of its edges
            return tuple(None if at in partial.cut_nodes else each for at, each in zip(ctx.sources, results))

        cls.forward, cls.backward = staticmethod(mended_forward), staticmethod(mended_backward)
