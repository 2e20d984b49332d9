"""Which tensors are views of which.

Paddle's views share memory but not history: a write through one changes no other's gradient. So each live view is
remembered with the call that made it, and `writes.py` makes it again after a write.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from typing import Any

import paddle
from paddle import _C_ops

from .._cpu.arrays import native_detach as native_detach
from .._cpu.arrays import native_is_contiguous as native_is_contiguous
from .._cpu.copies import expect_strided_gradient
from . import layouts, reusable_nodes, tracing
from .basic_views import subscripted
from .dtypes import Tensor


class _Entry(weakref.ref[Any]):
    """A weak reference to a parent. Python's own list of those gives the parent's live views, so no table is kept.

    It must hold no tensor: Python crashes if a weak reference frees its referent while it is itself being freed.
    """

    __slots__ = ("view",)
    view: weakref.ref[Tensor]


class Link:
    """The view that holds it is `make(parent, *args)`."""

    __slots__ = ("args", "entry", "make", "parent", "version")
    args: tuple[Any, ...]
    entry: _Entry
    make: Callable[..., Tensor]
    parent: Tensor
    version: int | None  # of the parent's memory when autograd recorded the view; None once a write has replaced it


class CopyLink(Link):
    """A view in torch that Paddle can only copy, such as `expand`'s. Writes keep the two in step."""

    __slots__ = ("__weakref__",)


class DeferredCopyLink(Link):
    """A reshape of an expanded tensor, which torch copies. It is a view of Paddle's copy until a write could tell."""

    __slots__ = ()


_COPIES: set[weakref.ref[CopyLink]] = set()
# A value of `_pinned`: the memory may be shared, but Paddle's inner tensor, which holds it, is not.
UNSHARED = object()
# What the runtime keeps among a tensor's attributes to know where it came from and who shares its memory.
BOOKKEEPING = frozenset(
    {"_link", "_pinned", "_unseen_writes", "_gradient_of", "_torch_layout"}
    | {"_hooked_slot", "_freezing_hook", "_former_kin", "_follows_base"}
)
# Bases with a view whose place in the graph changes in torch at the next write.
with_hooked_views: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()


def track(
    view: Tensor, parent: Tensor, make: Callable[..., Tensor], args: tuple[Any, ...], copy: bool = False
) -> Tensor:
    if view is parent or type(view) is not Tensor:
        return tracing.current.views.track(view, parent, make, args, copy) if tracing.current else view
    link: Link
    if copy:
        link = CopyLink()
        _COPIES.add(weakref.ref(link, _COPIES.discard))
        is_shared = view._is_shared_buffer_with(parent)
        view._torch_layout = parent._torch_layout if is_shared else layouts.of_copied_view(view, parent)
    elif view._is_shared_buffer_with(parent):
        link = Link()
        if layout := parent._torch_layout:
            view._torch_layout = layout
        elif not native_is_contiguous(view):
            view._torch_layout = layouts.AS_IT_LIES
    elif view.data_ptr() is None or 0 in parent.shape:
        link = Link()
    else:  # a copy in torch too, which must not keep its source alive
        return view if parent.stop_gradient else reusable_nodes.track(view, parent)
    link.entry = entry = _Entry(parent)
    entry.view, link.parent, link.make, link.args = weakref.ref(view), parent, make, args
    view._link = link
    if parent.stop_gradient:
        return view
    link.version = parent.inplace_version
    if not (native_is_contiguous(view) or view.stop_gradient or make is subscripted):
        expect_strided_gradient(parent)
    return reusable_nodes.track(view, parent)


def _children(parent: Tensor) -> list[tuple[Tensor, Link]]:
    found = []
    for entry in weakref.getweakrefs(parent):
        if type(entry) is _Entry and (link := getattr(view := entry.view(), "_link", None)) and link.entry is entry:
            found.append((view, link))
    return found


def whole_view(tensor: Tensor) -> Tensor:
    """A view of the whole tensor.

    Paddle would return the tensor itself; torch's view has its own shape, flags and hooks.
    """
    if 0 in tensor.shape:
        return _C_ops.assign(tensor)
    return _C_ops.transpose(tensor, list(range(tensor.ndim))) if tensor.ndim else _C_ops.reshape(tensor, [])


def viewed(parent: Tensor, make: Callable[..., Tensor], *args: Any) -> Tensor:
    """`make(parent, *args)`, which is always a view in torch."""
    view = make(parent, *args)
    return track(view, parent, make, args, type(view) is not Tensor or not view._is_shared_buffer_with(parent))


def _holds(link: Link, view: Tensor) -> bool:
    """Whether the view still shares its parent's memory.

    It does not if `reshape` copied, or the parent got new memory.
    """
    return type(link) is CopyLink or view._is_shared_buffer_with(link.parent) or 0 in link.parent.shape


def ancestry(tensor: Tensor) -> tuple[Tensor, list[Link]]:
    """The tensor that owns the memory, and the calls that lead from it to this one."""
    links = []
    while (link := getattr(tensor, "_link", None)) and _holds(link, tensor):
        links.append(link)
        tensor = link.parent
    return tensor, links[::-1]


def descendants(root: Tensor) -> Iterator[tuple[Tensor, Link]]:
    """Each live view, after its parent."""
    parents = [root]
    for parent in parents:
        for view, link in _children(parent):
            if _holds(link, view):
                parents.append(view)
                yield view, link


def copies_under(root: Tensor) -> list[tuple[Tensor, Link]]:
    """Its `descendants` that are really copies. It searches whichever are fewer: the root's views, or all copies."""
    if weakref.getweakrefcount(root) <= len(_COPIES):
        return [(view, link) for view, link in descendants(root) if type(link) is CopyLink]
    found: list[tuple[int, Tensor, Any]] = []
    for reference in list(_COPIES):
        if (link := reference()) and getattr(view := link.entry.view(), "_link", None) is link:
            owner, links = ancestry(view)
            if owner is root:
                found.append((len(links), view, link))
    return [(view, link) for _, view, link in sorted(found, key=lambda each: each[0])]


def copied_roots(tensor: Tensor) -> list[Tensor]:
    """The tensors that own this memory, detached ones included, and have views that Paddle made by copying."""
    if not _COPIES:
        return []
    root = ancestry(tensor)[0]
    if type(root) is Tensor and "_pinned" not in root.__dict__:
        return [root] if copies_under(root) else []
    parents = [link.parent for reference in list(_COPIES) if (link := reference())]
    roots = (ancestry(parent)[0] for parent in parents if parent._is_shared_buffer_with(root))
    return list({id(each): each for each in roots}.values())


def has_copies(tensor: Tensor) -> bool:
    return bool(copied_roots(tensor)) if _COPIES else False


def defer_copy(view: Tensor) -> Tensor:
    """For a view that torch would have copied. Returns a copy, unless that can wait."""
    if not any(type(link) is CopyLink for link in ancestry(view)[1]):
        return reusable_nodes.track(_C_ops.assign(view), view)
    view._link.__class__, view._torch_layout = DeferredCopyLink, None
    return view


def make_deferred_copies(root: Tensor) -> bool:
    """Returns whether there were any."""
    below = (each for copy, _ in copies_under(root) for each in descendants(copy))
    deferred = {id(view): view for view, link in below if type(link) is DeferredCopyLink}
    for view in deferred.values():
        followers = [(each, link) for each, link in descendants(view) if type(link) is not CopyLink]
        view._set_impl(_C_ops.assign(native_detach(view)))
        for each, link in followers:
            each._set_impl(native_detach(link.make(link.parent, *link.args)))
    return bool(deferred)


def cut(tensor: Tensor) -> None:
    """Forget the tensor's parent and its views, because it is about to get new memory."""
    root = ancestry(tensor)[0]
    for view in (tensor, *(child for child, _ in _children(tensor))):
        if vars(view).pop("_link", None) and view is not root:
            view._pinned = True  # it still shares the old memory with the other views
            for one, other in ((root, view), (view, root)):
                one._former_kin = [*map(weakref.ref, former_kin(one)), weakref.ref(other)]


def former_kin(tensor: Tensor) -> list[Tensor]:
    """Its base and views from before one of them got new memory. torch's graph still treats them as such."""
    return [alive for each in tensor.__dict__.get("_former_kin", ()) if (alive := each()) is not None]


def note_unchanging_write(tensor: Tensor) -> None:
    """torch counts an in-place call that changes no value as a write too. Only the hooks of views can tell."""
    if with_hooked_views:
        while link := getattr(tensor, "_link", None):
            tensor = link.parent
        for base in list(with_hooked_views.values()):
            if base is tensor or base._is_shared_buffer_with(tensor):
                base._bump_inplace_version()


def pin(tensor: Tensor) -> Tensor:
    """Something untracked, such as an array or a detached tensor, shares this memory, so it must stay where it is."""
    root = ancestry(tensor)[0] if hasattr(tensor, "_link") else tensor
    if type(root) is Tensor or "_pinned" in getattr(root, "__dict__", ()):
        root._pinned = True
    return tensor


def _unseen_writes_flag(root: Tensor) -> list[bool]:
    """One list for all the tensors that `detach()` makes of the same memory."""
    return root.__dict__.setdefault("_unseen_writes", [False])


def note_unseen_writes(tensor: Tensor) -> None:
    _unseen_writes_flag(ancestry(tensor)[0])[0] = True


def has_unseen_writes(tensor: Tensor) -> bool:
    """Whether NumPy or Paddle's engine may write to its memory, so that a copy would go stale."""
    root = ancestry(tensor)[0] if hasattr(tensor, "_link") else tensor
    return getattr(root, "_unseen_writes", (False,))[0] and paddle.in_dynamic_mode()


def detached(tensor: Tensor) -> Tensor:
    """`detach()`. Both tensors are pinned from now on, so that a write keeps them on the same memory."""
    root, links = ancestry(tensor) if hasattr(tensor, "_link") else (tensor, [])
    stands_for_view = links and any(type(link) is CopyLink for link in links)
    if stands_for_view and make_deferred_copies(root):
        return detached(tensor)
    alias = native_detach(pin(tensor))
    alias._pinned, alias._unseen_writes = True, _unseen_writes_flag(root)
    if stands_for_view:  # then so does the alias
        track(alias, detached(root), _made_again, tuple((link.make, link.args) for link in links), copy=True)
    if stands_for_view or tensor._torch_layout:
        alias._torch_layout = tensor._torch_layout
    return alias


def _made_again(tensor: Tensor, *calls: tuple[Callable[..., Tensor], tuple[Any, ...]]) -> Tensor:
    for make, args in calls:
        tensor = make(tensor, *args)
    return tensor


def data_of(tensor: Tensor) -> Tensor:
    """`.data`. Its version is its own, as in torch, so a backward pass does not refuse after `p.data.clamp_()`."""
    unshared = tensor.__dict__.get("_pinned") is UNSHARED
    alias = detached(tensor)
    if alias._is_initialized() and alias.is_dense():
        own = _C_ops.empty([0], alias.dtype, alias.place)
        own.get_tensor()._share_data_with(alias.get_tensor())
        alias._set_impl(own)
        if unshared:
            tensor._pinned = UNSHARED
    return alias


def hand_over(tensor: Tensor, successor: Tensor) -> bool:
    """Another tensor takes this one's place among its aliases. Returns whether there are any."""
    own, children = vars(tensor).pop("_link", None), _children(tensor)
    if own:
        _relink(successor, own, own.parent)
    for view, link in children:
        _relink(view, link, successor)
    return bool(own or children)


def _relink(view: Tensor, link: Link, parent: Tensor) -> None:
    link.entry = entry = _Entry(parent)
    entry.view, link.parent, view._link = weakref.ref(view), parent, link


def is_pinned(root: Tensor) -> bool:
    return type(root) is not Tensor or "_pinned" in root.__dict__ or bool(root.offset) or not native_is_contiguous(root)
