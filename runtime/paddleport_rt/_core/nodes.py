"""Reading and walking the nodes of Paddle's backward graph."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

import paddle

from .dtypes import Tensor
from .errors import refuse, unsupported

# Paddle fails on any hook of a node that takes a list of tensors.
TAKING_LISTS = ("Concat", "Stack", "AddN", "BroadcastTensors", "Einsum")
_SEVERAL_RESULTS = (
    *("Unbind", "Unstack", "Split", "Meshgrid", "BroadcastTensors", "Rnn", "Svd", "Qr", "Eig", "Lu", "Slogdet"),
    *("GradNodePyLayer__WithAdjoint", "GradNodePyLayer__Tap"),
)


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


def is_accumulation(node: Any) -> bool:
    """Whether it is the node of a leaf."""
    return node.name() == "GradNodeAccumulation"


def has_several_results(node: Any) -> bool:
    return node.name().startswith(_SEVERAL_RESULTS)


def graph_nodes(outputs: Sequence[Tensor]) -> Iterator[Any]:
    return nodes_from([node_of(output) for output in outputs])


def nodes_from(starts: Sequence[Any], ends: Container[int] = ()) -> Iterator[Any]:
    """Each node once. It does not go on beyond those whose addresses are in `ends`."""
    seen, waiting = set(), list(starts)
    while waiting:
        node = waiting.pop()
        if node is not None and (address := node.node_ptr()) not in seen:
            seen.add(address)
            if address not in ends:
                waiting += node.next_functions
            yield node


def leading_to(nodes: Iterable[Any], targets: Iterable[int]) -> set[int]:
    """The addresses of the targets, and of those nodes from which a gradient flows to one."""
    users = defaultdict(list)
    for node in nodes:
        for source in filter(None, node.next_functions):
            users[source.node_ptr()].append(node.node_ptr())
    found, waiting = set(), list(targets)
    while waiting:
        found.add(address := waiting.pop())
        waiting += users.pop(address, ())
    return found
