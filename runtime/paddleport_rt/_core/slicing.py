"""The views that basic subscripts select, made so that they have second derivatives."""

from __future__ import annotations

from typing import Any

import numpy as np
from paddle import _C_ops

from . import higher_order
from .aliases import native_detach, native_getitem, track, whole_view
from .dtypes import Tensor
from .factories import from_array
from .scattering import take_slices
from .writes import take_history


def _without_steps(view: Tensor, tensor: Tensor, items: tuple[Any, ...]) -> Tensor:
    """`x[..., 1::2]` as a column of a reshape, or else as a gather: Paddle's stepped slice has no second derivative."""
    stepped = [at for at, item in enumerate(items) if type(item) is slice and item.step is not None]
    if not stepped or view.ndim > 5 or 0 in view.shape:
        return view
    result = native_getitem(tensor, tuple(slice(None) if at in stepped else item for at, item in enumerate(items)))
    for at in stepped:
        from_right = any(item is ... for item in items[:at])
        passed = sum(type(item) is not int for item in (items[at:] if from_right else items[:at]))
        dim, shape = result.ndim - passed if from_right else passed, list(result.shape)
        picks = range(*items[at].indices(shape[dim]))
        if len(picks) * picks.step == shape[dim] and picks.start < picks.step:
            shape[dim : dim + 1] = len(picks), picks.step
            result = native_getitem(_C_ops.reshape(result, shape), (*[slice(None)] * (dim + 1), picks.start))
        elif higher_order.may_need(tensor):
            result = take_slices(result, dim, from_array(np.array(picks)))
        else:
            return view
    if result._is_shared_buffer_with(tensor):
        return result
    if higher_order.may_need(tensor):
        take_history(view, result, native_detach(view))
    return view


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
