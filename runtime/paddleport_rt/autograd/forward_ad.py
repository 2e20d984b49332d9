"""`torch.autograd.forward_ad`. Paddle has no forward mode, so two backward passes find each tangent."""

from __future__ import annotations

from contextlib import ContextDecorator
from typing import NamedTuple

from .. import _functions as ops
from .._core import higher_order
from .._core.dtypes import FLOATING, Tensor, cast, kind
from .._core.errors import refuse
from .._core.nodes import graph_nodes, node_of
from . import grad_mode
from ._leaves import leaf_addresses
from ._linearization import Linearization, track

__all__ = ["UnpackedDualTensor", "dual_level", "enter_dual_level", "exit_dual_level", "make_dual", "unpack_dual"]

# The duals of the open level, each with its tangent.
_levels: list[list[tuple[Tensor, Tensor]]] = []


class UnpackedDualTensor(NamedTuple):
    primal: Tensor
    tangent: Tensor | None


def enter_dual_level() -> int:
    if _levels:
        raise RuntimeError("forward mode cannot be nested")
    _levels.append([])
    return 0


def exit_dual_level(*, level: int | None = None) -> None:
    _levels.pop()
    grad_mode.state.has_duals = False


class dual_level(ContextDecorator):
    def __enter__(self) -> int:
        return enter_dual_level()

    def __exit__(self, *exception: object) -> None:
        exit_dual_level()


def make_dual(tensor: Tensor, tangent: Tensor, *, level: int | None = None) -> Tensor:
    if not _levels:
        raise RuntimeError("a dual tensor can be made only inside dual_level()")
    if min(kind(tensor.dtype), kind(tangent.dtype)) < FLOATING:
        raise ValueError("a dual tensor and its tangent must be floating point or complex")
    if tensor.shape != tangent.shape:
        raise RuntimeError(f"a tangent of shape {list(tangent.shape)} does not fit {list(tensor.shape)}")
    if not grad_mode.is_grad_enabled():
        refuse("forward_ad.make_dual", grad_mode.DUALS_NEED_GRAPH)
    higher_order.expect()
    grad_mode.state.has_duals = True
    _levels[0].append((dual := track(tensor, keep_history=True), cast(tangent, tensor.dtype)))
    return dual


def unpack_dual(tensor: Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    if not _levels or tensor.stop_gradient:
        return UnpackedDualTensor(tensor, None)
    reached = {node.node_ptr() for node in graph_nodes([tensor])}
    if not (pairs := [pair for pair in _levels[0] if node_of(pair[0]).node_ptr() in reached]):
        return UnpackedDualTensor(tensor, None)
    duals, tangents = zip(*pairs)
    has_history = not leaf_addresses([tensor]) <= {node_of(dual).node_ptr() for dual in duals if dual.is_leaf}
    point = Linearization(duals, [tensor], has_history or not all(each.stop_gradient for each in tangents))
    grad_mode.state.has_duals = False  # the backward passes turn gradients off for themselves
    try:
        return UnpackedDualTensor(
            tensor if has_history else ops.detach(tensor), point.jvp(tangents, forward_mode=True)[0]
        )
    finally:
        grad_mode.state.has_duals = True
