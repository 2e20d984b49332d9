"""Writing into an existing tensor: in-place variants, assignments and `out=`.

A write that autograd records gives the base tensor new memory and history, and makes its live views again. The old
memory stays as the backward pass saved it, which matters because Paddle saves more tensors than torch.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import _C_ops

from .._cpu.arrays import is_large
from .._cpu.copies import copy_into
from . import aliases
from .aliases import CopyLink, Link, native_detach, native_is_contiguous
from .dtypes import COMPLEX, FLOATING, Tensor, cast, kind
from .errors import refuse
from .kernels import map_tensors, tensors_in
from .meta import is_meta, no_values
from .moves import beside
from .passes import stopping_hook
from .places import ONLY_CPU, on_place_of_inputs
from .promotion import can_cast
from .scattering import choose, joined, put_along, take_slices
from .splicing import spliced
from .tracing import traced_views

_native_copy = paddle.Tensor.copy_


def store(target: Tensor, value: Tensor) -> None:
    """Copy into the target's memory, unknown to autograd."""
    if value.data_ptr() is None:
        no_values("a write")
    target, value = native_detach(target), beside(native_detach(value), target)
    if value._is_shared_buffer_with(target):
        value = _C_ops.assign(value)
    if not (native_is_contiguous(target) and native_is_contiguous(value)) and is_large(target) and is_large(value):
        copy_into(target, value)
        target._bump_inplace_version()
    elif ONLY_CPU:  # it follows the strides of both in one pass
        _native_copy(target, value, True)
        target._bump_inplace_version()
    else:
        _C_ops.assign_out_(value, target)


def take_history(tensor: Tensor, source: Tensor, memory: Tensor | None = None) -> None:
    """Make the tensor a copy of `source` for autograd. It lies in `memory`, or in new memory."""
    if not source.stop_gradient:  # assign_out_ has no second derivative
        tensor.reconstruct_from_(_C_ops.assign(source) if 0 not in source.shape else _C_ops.scale(source, 1, 0.0, True))
    else:
        tensor._set_impl(_C_ops.empty([0], source.dtype, source.place))
        _C_ops.assign_out_(source, tensor)
    if memory is not None:
        tensor._set_impl(memory)
    if "_retains_grad" in vars(tensor) and not tensor.stop_gradient:  # it follows the new values, as in torch
        tensor.retain_grad()


def _as_real(tensor: Tensor) -> Tensor:
    if kind(tensor.dtype) == COMPLEX:
        tensor = paddle.stack([paddle.real(tensor), paddle.imag(tensor)], -1)
    return paddle.reshape(tensor, [-1])


def _shaped_like(flat: Tensor, tensor: Tensor) -> Tensor:
    if kind(tensor.dtype) == COMPLEX:
        return paddle.as_complex(paddle.reshape(flat, [*tensor.shape, 2]))
    return paddle.reshape(flat, tensor.shape)


@on_place_of_inputs
def _with_view_replaced(root: Tensor, links: list[Link], value: Tensor) -> Tensor:
    """The root's new value. Making the same view of a tensor of positions shows where each element goes."""
    if root.dtype in (paddle.float32, paddle.float64) and (quickly := spliced(links, value)) is not None:
        return quickly
    old = _as_real(root)
    positions = _shaped_like(paddle.arange(1, math.prod(old.shape) + 1, dtype="float64"), root)
    for link in links:
        positions = link.make(positions, *link.args)
    index, values = cast(_as_real(positions), paddle.int64) - 1, _as_real(value)
    is_conjugated = kind(root.dtype) == COMPLEX and paddle.min(index) < 0
    if index.shape != values.shape or values.dtype != old.dtype or is_conjugated:
        refuse("torch.Tensor.copy_", "cannot write through a conjugate view, or with a gradient through another dtype")
    if old.stop_gradient and values.stop_gradient:
        return _shaped_like(put_along(old, 0, index, values, "assign"), root)
    # A gather has second derivatives, which Paddle's scatters lack.
    own = paddle.arange(old.shape[0])
    sources = put_along(own, 0, index, paddle.arange(index.shape[0]) + old.shape[0], "assign")
    return _shaped_like(take_slices(joined([old, values]), 0, sources), root)


def _check_writable(root: Tensor, target: Tensor) -> None:
    if root.is_leaf and not root.stop_gradient:
        what = "a leaf Variable" if root is target else "a view of a leaf Variable"
        raise RuntimeError(f"an in-place operation cannot write to {what} that requires grad")


def gradient_owner(tensor: Tensor) -> Tensor | None:
    """The leaf whose `.grad` this tensor still is."""
    owner = tensor.__dict__.get("_gradient_of")
    held = None if owner is None or not owner.is_leaf else owner._grad_ivar()
    return owner if held is not None and held._is_shared_buffer_with(tensor) else None


def remake_views(views: list[tuple[Tensor, Link]]) -> None:
    """Each view gets its memory and history from its parent again, and so loses its hooks, as in torch."""
    for view, link in views:
        if not view.is_leaf or view.stop_gradient:
            again = link.make(link.parent, *link.args)
            if view.stop_gradient and not again.stop_gradient:
                view._follows_base = True  # torch gives it a node only when it is next used
            take_history(view, again, native_detach(again))
            link.version = None


def _stop_gradients_through_former_kin(root: Tensor) -> None:
    why = "a gradient reached a tensor whose base or view was written after one of them got new data; clone() it first"
    related = {id(each): each for one in aliases.former_kin(root) for each in (one, *aliases.former_kin(one))}
    related.pop(id(root), None)
    for kin in related.values():
        if kind(kin.dtype) >= FLOATING and (kin.stop_gradient or not kin.is_leaf):
            views = list(aliases.descendants(kin))
            joined_to_root = native_detach(kin) + cast(_C_ops.sum(root, [], None, False), kin.dtype)
            joined_to_root._register_grad_hook(stopping_hook("torch.Tensor.data", why))
            take_history(kin, joined_to_root, native_detach(kin))
            remake_views(views)


def _write_recorded(root: Tensor, value: Tensor) -> None:
    views = list(aliases.descendants(root))
    if value is root or value._is_shared_buffer_with(root):
        value = _C_ops.assign(value)
    if aliases.is_pinned(root):
        store(root, value)
        take_history(root, value, native_detach(root))
    else:
        take_history(root, value)
    if (owner := gradient_owner(root)) is not None:
        owner.grad_ = root
    remake_views(views)
    _stop_gradients_through_former_kin(root)
    for alias in aliases.copied_roots(root):
        if alias is not root:
            _refresh_copies_of(alias)


def _write_nothing(target: Tensor, value: Tensor) -> None:
    """A write to an empty tensor still makes it, its base and their views require a gradient."""
    root = target
    while (link := getattr(root, "_link", None)) and 0 in link.parent.shape:
        root = link.parent
    _check_writable(root, target)
    zero = cast(_C_ops.sum(value, [], None, False), root.dtype)
    if link:  # an empty slice of a tensor that has elements
        write(link.parent, link.parent - zero)
    take_history(target, value)
    if root is not target:
        take_history(root, root + zero)
    for view, link in list(aliases.descendants(root)):
        take_history(view, link.make(link.parent, *link.args))


def _in_place_of(old: Tensor, value: Tensor) -> Tensor:
    """The value, with a history in which the old values get a gradient of constant zeros, not none."""
    old = aliases.whole_view(old)
    old._register_grad_hook(lambda gradient: paddle.zeros_like(native_detach(gradient)))
    return choose(paddle.ones_like(value, "bool"), value, old)


def write(target: Tensor, value: Tensor, is_unrelated: bool = False) -> Tensor:
    """Store a value of the target's shape and dtype, so that aliases see it and gradients follow it.

    `is_unrelated` says that the value need not come from the target's old one.
    """
    if not isinstance(target, paddle.Tensor):
        return traced_views().write(target, value)
    if is_meta(target):
        return target
    value = beside(value, target)
    if 0 in target.shape:
        if paddle.is_grad_enabled() and not value.stop_gradient and (target.stop_gradient or not target.is_leaf):
            _write_nothing(target, value)
        else:
            aliases.note_unchanging_write(target)
        return target
    root, links = aliases.ancestry(target)
    if paddle.is_grad_enabled() and not (root.stop_gradient and value.stop_gradient) and kind(target.dtype) >= FLOATING:
        if aliases.has_copies(root) and aliases.make_deferred_copies(root):
            return write(target, value, is_unrelated)
        _check_writable(root, target)
        if not (links or root.stop_gradient) and (value.stop_gradient or is_unrelated):
            value = _in_place_of(root, value)
        _write_recorded(root, _with_view_replaced(root, links, value) if links else value)
        target.__dict__.pop("_follows_base", None)
    elif not aliases.has_copies(root):
        store(target, value)
    elif aliases.make_deferred_copies(root):
        return write(target, value)
    else:
        with paddle.no_grad():
            if any(type(link) is CopyLink for link in links):
                store(root, _with_view_replaced(root, links, value))
            else:
                store(target, value)
        refresh_copies(root)
    return target


def _refresh_copies_of(root: Tensor) -> None:
    aliases.make_deferred_copies(root)
    with paddle.no_grad():
        for view, link in aliases.copies_under(root):
            if 0 not in view.shape:
                store(view, link.make(link.parent, *link.args))


def refresh_copies(written: Tensor) -> None:
    """After a write to its memory, bring the views that are really copies up to date."""
    for root in aliases.copied_roots(written):
        _refresh_copies_of(root)


def is_plain_write(target: Tensor) -> bool:
    """Whether a Paddle kernel may write values with no gradient straight into the target's memory."""
    unrecorded = target.stop_gradient or not paddle.is_grad_enabled()
    return unrecorded and isinstance(target, Tensor) and target._is_initialized() and not aliases.has_copies(target)


def check_cast(result: Tensor, target: Tensor) -> None:
    if not can_cast(result.dtype, target.dtype):
        raise RuntimeError(f"a {result.dtype} result can't be cast to its {target.dtype} destination")


def _without_view_hooks(target: Tensor) -> Tensor:
    """In torch, an in-place operation on a view reads from the base, so no hook of a view on the way runs."""
    root, links = aliases.ancestry(target)
    if not any("_gradient_hooks" in vars(view) for view in (target, *(link.parent for link in links[1:]))):
        return target
    if aliases.has_copies(root) and aliases.make_deferred_copies(root):  # those are no views in torch
        return _without_view_hooks(target)
    for link in links:
        root = link.make(root, *link.args)
    return root


def call_in_place(function: Callable[..., Tensor], target: Tensor, args: Any, kwargs: dict[str, Any]) -> Tensor:
    old = _without_view_hooks(target) if hasattr(target, "_link") and not target.stop_gradient else target
    is_cloned = False
    if (
        paddle.is_grad_enabled()
        and isinstance(target, paddle.Tensor)
        and aliases.is_pinned(aliases.ancestry(target)[0])
        and not all(tensor.stop_gradient for tensor in tensors_in((target, args, kwargs)))
    ):
        old, is_cloned = old.clone(), True  # the backward pass may need the values that are about to be overwritten
        args, kwargs = map_tensors(lambda tensor: old if tensor is target else tensor, (args, kwargs))
    result = function(old, *args, **kwargs)
    if (
        not is_cloned
        and not result.stop_gradient
        and isinstance(target, paddle.Tensor)
        and aliases.is_pinned(aliases.ancestry(target)[0])
    ):
        return call_in_place(function, target, args, kwargs)  # it has been detached just now
    check_cast(result, target)
    if result.shape != target.shape:
        raise RuntimeError(
            f"a result of shape {result.shape} does not fit its destination of shape {list(target.shape)}"
        )
    return write(target, cast(result, target.dtype))
