"""Finding the tensors at the ends of Paddle's backward graph."""

from __future__ import annotations

import gc
import inspect
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._core.nodes import node_of
from .._core.py_layers import graph_nodes

_known: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()


def _live_objects() -> Iterator[Any]:
    """Likeliest first. The collector tracks Parameters, but sees a plain tensor only through what holds it."""
    yield from list(_known.values())
    frame = inspect.currentframe()
    variables: list[Any] = []
    while frame := frame and frame.f_back:
        variables += frame.f_locals.values()
    yield from variables
    tracked = gc.get_objects()
    yield from tracked
    holders = tracked + variables
    while holders:
        held = [each for each in gc.get_referents(*holders) if not gc.is_tracked(each)]
        yield from held
        holders = [each for each in held if type(each) in (dict, tuple)]


def leaf_addresses(outputs: Sequence[Tensor]) -> set[int]:
    """Those of the nodes at which the graph ends."""
    return {node.node_ptr() for node in graph_nodes(outputs) if node.name() == "GradNodeAccumulation"}


def leaves(outputs: Sequence[Tensor]) -> Iterator[Tensor]:
    return leaves_at(leaf_addresses(outputs))


def leaves_at(addresses: Iterable[int]) -> Iterator[Tensor]:
    """The graph does not lead back to Python's objects, so they are looked for among the live ones."""
    wanted = set(addresses)
    for each in _live_objects():
        if not wanted:
            break
        if issubclass(type(each), paddle.Tensor) and not each.stop_gradient:
            node = node_of(each) and node_of(each).node_ptr()
            if node in wanted:
                wanted.remove(node)
                yield _known.setdefault(id(each), each)
