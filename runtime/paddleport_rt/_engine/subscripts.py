"""`x[i]`. Integers and slices give a view; index tensors follow NumPy, as Paddle's do."""

from __future__ import annotations

from typing import Any

import numpy as np

from .dtypes import converted
from .kernels.views import unsqueeze
from .missing import stop
from .table import METHODS, check, integer
from .tensor import Tensor, fresh, sharing


def _item(item: Any) -> Any:
    if isinstance(item, slice):
        return slice(*(None if each is None else integer(each) for each in (item.start, item.stop, item.step)))
    if isinstance(item, (Tensor, list, tuple, range, np.ndarray)):
        values = np.asarray(item)
        check(values.dtype.name in ("bool", "int32", "int64"), "an index tensor must be bool, int32 or int64")
        if values.ndim:
            return values
        item = values.item()
    if isinstance(item, (bool, np.bool_)):
        stop("subscript with a single bool")
    check(item is None or item is ... or isinstance(item, (int, np.integer)), f"{type(item)} is no index")
    return item


def _items(x: Tensor, index: Any) -> tuple[tuple[Any, ...], bool]:
    """The items with one ellipsis among them, so that NumPy gives an array; and whether any is an index tensor."""
    items = [_item(each) for each in (index if isinstance(index, tuple) else (index,))]
    arrays = [each for each in items if isinstance(each, np.ndarray)]
    if arrays and (any(each is None for each in items) or not x.is_contiguous()):
        stop("subscript with an index tensor beside None, or into a strided view")  # Paddle misplaces dimensions
    if arrays and (not x.ndim or 0 in x.shape):
        stop("subscript with an index tensor into a 0-d or empty tensor")  # Paddle may crash
    return (*items, ...) if all(each is not ... for each in items) else tuple(items), bool(arrays)


def _getitem(x: Tensor, index: Any) -> Tensor:
    items, advanced = _items(x, index)
    if advanced:
        try:
            return fresh(x._values[items])
        except IndexError:
            stop("subscript with an index tensor that does not fit")  # Paddle checks no bounds
    # Paddle adds new dimensions last, which gives them other strides than NumPy's.
    marks = np.broadcast_to(0, [size + 2 for size in x.shape])[
        tuple(slice(None) if isinstance(each, slice) else each for each in items)
    ]
    added = [dim for dim, size in enumerate(marks.shape) if size == 1]
    view = sharing(x._values[tuple(each for each in items if each is not None)], x)
    return unsqueeze(view, added) if added else view


def _setitem(x: Tensor, index: Any, value: Any) -> None:
    items, _ = _items(x, index)
    if not x.ndim or isinstance(value, np.ndarray) or (isinstance(value, complex) and x._values.dtype.kind != "c"):
        stop("such assignment to a subscript")
    check(isinstance(value, (int, float, complex, Tensor)), "the value must be a number or a tensor")
    x._values[items] = converted(np.asarray(value), x._values.dtype)


METHODS.update(__getitem__=_getitem, _getitem_dygraph=_getitem, __setitem__=_setitem, _setitem_dygraph=_setitem)
