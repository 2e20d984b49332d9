"""Paddle's subscript by integers, slices and None."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import _C_ops

from .dtypes import Tensor

# Paddle's own methods, from before the runtime wraps them.
native_getitem = paddle.Tensor._getitem_dygraph
native_setitem = paddle.Tensor._setitem_dygraph


def subscripted(tensor: Tensor, index: Any) -> Tensor:
    """An element comes by way of a slice of one.

    Where Paddle drops every dimension at once, its gradient under `create_graph` is wrong.
    """
    view = native_getitem(tensor, index)
    if view.stop_gradient:
        return view
    items = index if type(index) is tuple else (index,)
    if not tensor.ndim or view.ndim != sum(item is None for item in items):
        return view
    *first, last = (item for item in items if item is not ... and item is not None)
    return _C_ops.reshape(native_getitem(tensor, (*first, slice(last, last + 1 or None))), view.shape)
