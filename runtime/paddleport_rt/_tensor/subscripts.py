"""`x[i]`: Paddle's indexing with tracked views and checked indices, and torch's indexing where Paddle's fails."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .._core import layouts
from .._core.aliases import native_is_contiguous, track
from .._core.dtypes import Tensor
from .._core.indexing import get_item, is_basic, put_items
from .._core.scattering import check_indices, flat, take_slices
from .._core.slicing import sliced
from .._core.values import is_on_card

_paddles_getitem, _paddles_setitem = paddle.Tensor.__getitem__, paddle.Tensor.__setitem__


def _check_bounds(tensor: Tensor, index: Any) -> bool:
    """Raise for an index out of range, where Paddle would touch other memory.

    Returns whether Paddle handles the index correctly.
    """
    if not native_is_contiguous(tensor) or tensor._torch_layout:
        return False  # after a slice, Paddle applies an index tensor to the wrong dimension of a strided view
    if is_on_card(tensor):
        return False  # where Paddle indexes with other kernels than on the CPU
    items = [
        paddle.to_tensor(np.asarray(item)) if isinstance(item, (list, tuple, range, np.ndarray)) else item
        for item in (index if isinstance(index, tuple) else (index,))
    ]
    is_mask = [isinstance(item, Tensor) and item.dtype is paddle.bool for item in items]
    widths = [
        item.ndim if mask else not (item is None or item is ... or type(item) is bool)
        for item, mask in zip(items, is_mask)
    ]
    dim = 0
    for item, mask, width in zip(items, is_mask, widths):
        if isinstance(item, Tensor):
            if 0 in item.shape:
                return False
            if not mask:
                check_indices(item, tensor.shape[dim], dim, IndexError, negative=True)
        dim += tensor.ndim - sum(widths) if item is ... else width
    return 0 not in tensor.shape


def _is_misread(index: Any) -> bool:
    """torch reads a list of sequences as a tuple. Paddle miscounts after a None, and moves indices that stand apart."""
    if type(index) is list:
        return len(index) < 32 and not all(isinstance(item, (int, np.generic)) for item in index)
    if type(index) is not tuple:
        return False
    groups, after_gap = 0, True
    for item in index:
        if item is None:
            return True
        is_gap = type(item) is slice or item is ...
        groups, after_gap = groups + (after_gap and not is_gap), is_gap
    return groups > 1


def _rows(tensor: Tensor, positions: Tensor) -> Tensor:
    result = take_slices(tensor, 0, positions)
    return layouts.picked(result, tensor, [0], 0) if tensor._torch_layout else result


def getitem(self: Tensor, index: Any) -> Tensor:
    try:
        if is_basic(index):
            return sliced(self, index)
        if type(index) is Tensor and len(index.shape) == 1 and 0 not in (shape := self.shape):
            if index.dtype is paddle.int64:
                return _rows(self, check_indices(index, shape[0], 0, IndexError, negative=True))
            if index.dtype is paddle.bool and index.shape[0] == shape[0] and len(shape) > 1:
                return _rows(self, flat(paddle._C_ops.nonzero(index)))
        if not _is_misread(index) and _check_bounds(self, index):
            picked = _paddles_getitem(self, index)
            # Where a mask picks nothing, Paddle's result can have the wrong shape. And its views by 0-d tensors or
            # NumPy's integers have wrong gradients under create_graph.
            if 0 not in picked.shape and (picked.stop_gradient or not picked._is_shared_buffer_with(self)):
                return track(picked, self, _paddles_getitem, (index,))
    except Exception:
        pass
    return get_item(self, index)


def setitem(self: Tensor, index: Any, value: Any) -> None:
    try:
        if is_basic(index) or _check_bounds(self, index):
            return _paddles_setitem(self, index, value)
    except Exception:
        pass
    put_items(self, index, value)
    return None
