"""Moving a tensor to another device, with its gradient. Paddle's own copy between places has none."""

from __future__ import annotations

from typing import Any

import paddle

from . import meta, reusable_nodes
from .aliases import native_detach
from .devices import names_meta, to_place
from .dtypes import Tensor
from .errors import refuse
from .places import CPU, ONLY_CPU, activate, card_of, card_place
from .py_layers import PyLayer


def _copied(tensor: Tensor, card: int | None) -> Tensor:
    if (source := card_of(tensor.place)) is not None:
        activate(source)
    dense = native_detach(tensor)
    if not dense.is_contiguous() or dense.offset:  # Paddle would copy the first elements of the memory
        dense = paddle._C_ops.assign(dense)
    if card is not None:
        activate(card)
    return dense._copy_to(CPU if card is None else card_place(card), True)


class _Move(PyLayer):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, card: int | None) -> Tensor:
        ctx.cards = card_of(tensor.place), card
        return _copied(tensor, card)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        if None not in ctx.cards:
            refuse("torch.Tensor.backward", "Paddle runs a backward pass on one card; use a process for each card")
        return on_card(grad, ctx.cards[0])


def on_card(tensor: Tensor, card: int | None) -> Tensor:
    """The tensor itself where it lies there already. None is the CPU."""
    if card_of(tensor.place) == card:
        return tensor
    if tensor.stop_gradient or not paddle.is_grad_enabled():
        return _copied(tensor, card)
    return reusable_nodes.track(_Move.apply(tensor, card), tensor)


def beside(tensor: Tensor, other: Tensor) -> Tensor:
    """The tensor on the other's device."""
    if ONLY_CPU or not (isinstance(tensor, Tensor) and isinstance(other, Tensor)):
        return tensor
    return tensor if meta.is_meta(tensor) or meta.is_meta(other) else on_card(tensor, card_of(other.place))


def moved(tensor: Tensor, device: Any) -> Tensor:
    if device is None or not isinstance(tensor, Tensor):
        return tensor
    if names_meta(device):
        return tensor if meta.is_meta(tensor) else meta.like(tensor)
    place = to_place(device)
    if meta.is_meta(tensor):
        meta.no_values(f"a move to {device}")
    return tensor if ONLY_CPU else on_card(tensor, card_of(place))
