"""Giving an expanded tensor the memory that it has in torch, before writes that the runtime cannot see."""

from __future__ import annotations

import paddle

from . import aliases, layouts
from .aliases import native_detach
from .dtypes import COMPLEX, Tensor, kind


def true_view(view: Tensor, root: Tensor) -> Tensor | None:
    """For a copy that stands for a view of the root: that view, in the root's memory."""
    if not layouts.is_translated(view) or view.dtype != root.dtype or 0 in view.shape or layouts.is_translated(root):
        return None
    if kind(root.dtype) == COMPLEX and any(link.make is paddle.conj for link in aliases.ancestry(view)[1]):
        return None
    place = list(view.shape), list(layouts.strides_in_torch(view)), layouts.offset_in_torch(view)
    return paddle._C_ops.as_strided(native_detach(root), *place)


def make_true_views(tensor: Tensor) -> None:
    """Put the copies that stand for views into this tensor's memory."""
    for root in aliases.copied_roots(tensor):
        aliases.make_deferred_copies(root)
        found = [(view, true_view(view, root)) for view, _ in aliases.descendants(root)]
        for view, memory in found:
            if memory is not None:
                view._set_impl(memory)
                view._torch_layout = layouts.AS_IT_LIES
