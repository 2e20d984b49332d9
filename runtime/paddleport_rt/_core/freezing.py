"""A leaf that is frozen between the forward and the backward pass gets no gradient in torch. Paddle gives it one."""

from __future__ import annotations

import weakref

import paddle

from .aliases import native_detach
from .dtypes import Tensor
from .grads import TRAINABLE_GRAD, reset_grad
from .nodes import node_of
from .writes import gradient_owner

_given_zeros: list[Tensor] = []  # frozen leaves that had no gradient before this pass


def freeze(leaf: Tensor) -> None:
    if not leaf.stop_gradient and (node := node_of(leaf)) is not None:
        reference = weakref.ref(leaf)

        def discard(gradient: Tensor) -> Tensor:
            if (alive := reference()) is None or not alive.stop_gradient:
                return gradient
            if alive._grad_ivar() is None:
                _given_zeros.append(alive)
            return paddle.zeros_like(gradient)

        leaf._freezing_hook = node.node_ptr(), leaf._register_grad_hook(discard)
    leaf.stop_gradient = True
    if (owner := gradient_owner(leaf)) is not None:
        vars(owner).pop(TRAINABLE_GRAD, None)


def unfreeze(leaf: Tensor) -> None:
    leaf.stop_gradient = False
    if (owner := gradient_owner(leaf)) is not None:
        vars(owner)[TRAINABLE_GRAD] = native_detach(leaf)
    if hooks := vars(leaf).get("_gradient_hooks"):
        hooks.follow(leaf)
    address, hook = vars(leaf).pop("_freezing_hook", (None, None))
    if address is not None and address == node_of(leaf).node_ptr():  # a copy has the attribute, but not the hook
        leaf._remove_grad_hook(hook)


def reset_frozen_gradients() -> None:
    while _given_zeros:
        reset_grad(_given_zeros.pop())
