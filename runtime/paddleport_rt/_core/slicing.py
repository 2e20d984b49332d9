"""The views that basic subscripts select, made so that they have second derivatives."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from paddle import _C_ops

from .._cpu.arrays import empty, is_large
from .._cpu.copies import copied, copy_into
from . import higher_order
from .aliases import native_detach, track, whole_view
from .basic_views import native_getitem, subscripted
from .dtypes import Tensor
from .factories import from_array
from .scattering import take_slices
from .second_order import linear_map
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


def _with_quick_gradient(view: Tensor, tensor: Tensor, index: Any) -> Tensor:
    """Paddle's own copies the gradient into place one element at a time."""
    shape, memory = tensor.shape, [native_detach(view)]

    def take(whole: Tensor) -> Tensor:
        return empty(view_shape, whole.dtype) if memory else copied(native_getitem(whole, index))

    def place(grad: Tensor) -> Tensor:
        whole = _C_ops.full(shape, 0.0, grad.dtype, grad.place)
        copy_into(native_getitem(whole, index), grad)
        return whole

    view_shape = view.shape
    result = linear_map(take, place, tensor)  # Paddle would copy a view that a PyLayer returned
    result._set_impl(memory.pop())
    return result


def sliced(tensor: Tensor, index: Any) -> Tensor:
    """The tracked view that integers, slices and None select."""
    view = native_getitem(tensor, index) if tensor.stop_gradient else subscripted(tensor, index)
    if view._is_shared_underline_tensor_with(tensor):
        view = whole_view(view)
    if not view.stop_gradient:
        if is_large(view) and view._is_shared_buffer_with(tensor) and math.prod(view.shape) < math.prod(tensor.shape):
            view = _with_quick_gradient(view, tensor, index)
        else:
            view = _without_steps(view, tensor, index if type(index) is tuple else (index,))
    return track(view, tensor, subscripted, (index,))
