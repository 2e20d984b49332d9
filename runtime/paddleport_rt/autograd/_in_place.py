"""In-place calls that change a tensor's place in a graph that already holds it."""

from __future__ import annotations

import math
import weakref

import paddle

from .._core import aliases, freezing
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.passes import stop_pass
from .._core.writes import gradient_owner
from ._hooks import register_hook

_DETACH = "torch.Tensor.detach_"
_native_detach_ = paddle.Tensor.detach_


def _refuse_once_written(view: Tensor, link: aliases.Link) -> None:
    """After any write, torch derives a view's history from its base again, and a detached base has none.

    It does so when the view is next used, and we cannot tell which uses came before that.
    """
    memory, version = aliases.native_detach(link.parent), getattr(link, "version", None)

    def check(gradient: Tensor) -> Tensor:
        if memory.inplace_version != version:
            stop_pass(_DETACH, "a gradient reached a view of a tensor that was also written; use detach()")
        return gradient

    view._register_grad_hook(check)


def detach(tensor: Tensor) -> None:
    if not isinstance(tensor, Tensor):  # a traced value
        _native_detach_(tensor)
        return
    if tensor.is_leaf:  # Paddle's would drop its gradient
        freezing.freeze(tensor)
        return
    views = list(aliases.descendants(tensor))
    if any("_follows_base" in vars(view) for view, _ in views):
        refuse(_DETACH, "it has a view from before it required a gradient; delete that view, or use detach()")
    for view, link in views:
        if not (view.is_leaf or view.stop_gradient):
            _refuse_once_written(view, link)
            aliases.with_hooked_views[id(tensor)] = tensor
    retained = tensor._grad_ivar() if "_retains_grad" in vars(tensor) else None
    _native_detach_(tensor)
    if retained is not None:
        tensor.grad_ = retained.detach()
    if (owner := gradient_owner(tensor)) is not None:
        owner.grad_ = tensor


def refuse_old_shapes(leaf: Tensor, name: str) -> None:
    """For a leaf that changes its shape. A graph that was made before would give it a gradient of the old one."""
    if math.prod(leaf.shape) == 1:  # Paddle would add the gradients of both shapes, and the hook would see only one
        refuse(name, "a leaf of one element cannot change its shape while it requires a gradient")
    if leaf._grad_ivar() is not None:
        refuse(name, "torch would keep this leaf's gradient in the old shape; set its grad to None first")
    owner = weakref.ref(leaf)

    def check(gradient: Tensor | None) -> None:
        if (alive := owner()) is not None and gradient is not None and gradient.shape != alive.shape:
            refuse(name, "a leaf changed its shape between the forward and the backward pass; change it before both")

    register_hook(leaf, check)
