"""The views that basic subscripts select, made so that they have second derivatives."""

from __future__ import annotations

from typing import Any

from paddle import _C_ops

from .aliases import native_getitem, track, whole_view
from .dtypes import Tensor


def _without_steps(view: Tensor, tensor: Tensor, items: tuple[Any, ...]) -> Tensor:
    """`x[..., 1::2]` as a column of a reshape, where that can be: Paddle's stepped slice has no second derivative."""
    stepped = [at for at, item in enumerate(items) if type(item) is slice and item.step is not None]
    if not stepped or view.ndim > 5 or 0 in view.shape:
        return view
    result = native_getitem(tensor, tuple(slice(None) if at in stepped else item for at, item in enumerate(items)))
    for at in stepped:
        from_right = any(item is ... for item in items[:at])
        passed = sum(type(item) is not int for item in (items[at:] if from_right else items[:at]))
        dim, shape = result.ndim - passed if from_right else passed, list(result.shape)
        picks = range(*items[at].indices(shape[dim]))
        if len(picks) * picks.step != shape[dim]:
            return view
        shape[dim : dim + 1] = len(picks), picks.step
        result = native_getitem(_C_ops.reshape(result, shape), (*[slice(None)] * (dim + 1), picks.start))
    return result if result._is_shared_buffer_with(tensor) else view


def sliced(tensor: Tensor, index: Any) -> Tensor:
    """The tracked view that integers, slices and None select."""
    view = native_getitem(tensor, index)
    if view._is_shared_underline_tensor_with(tensor):
        view = whole_view(view)
    if not view.stop_gradient:
        items = index if type(index) is tuple else (index,)
        view = _element(tensor, items) if tensor.ndim and not view.ndim else _without_steps(view, tensor, items)
    return track(view, tensor, native_getitem, (index,))


def _element(tensor: Tensor, items: tuple[Any, ...]) -> Tensor:
    """By way of a slice of one: where Paddle drops every dimension at once, its second derivative is lost."""
    *first, last = (item for item in items if item is not ...)
    return _C_ops.reshape(native_getitem(tensor, (*first, slice(last, last + 1 or None))), [])
