"""torch's subscripts: a view for integers and slices, then a gather or a scatter for index tensors."""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .._cpu import subscripts
from .._cpu.arrays import all_in_host_memory, in_host_memory, is_large
from . import layouts, meta, overlaps
from .aliases import ancestry, track
from .basic_views import native_getitem, native_setitem
from .dims import as_int, broadcast_sizes, is_open, surely
from .dtypes import INTEGER, TENSOR_TYPES, Tensor, cast, kind
from .factories import from_array
from .moves import beside
from .places import on_place_of_inputs
from .promotion import as_dtype
from .scattering import add_along, assign_along, check_indices, expanded, reshaped, take_slices
from .second_order import is_recording
from .slicing import sliced
from .writes import is_plain_write, store, write

_EVERYTHING = slice(None)
_BASIC = frozenset({int, slice, type(None), type(...)})
_MOST_DIMS_SLICED = 6  # by Paddle


def is_basic(index: Any) -> bool:
    """Whether a subscript has only integers, slices, None and `...`, and so selects a view."""
    return type(index) in _BASIC or (type(index) is tuple and _BASIC.issuperset(map(type, index)))


def _is_mask(item: Any) -> bool:
    return isinstance(item, TENSOR_TYPES) and item.dtype in (paddle.bool, paddle.uint8)


def _item(item: Any) -> Any:
    """None, ..., an int, a slice of ints, or a tensor."""
    if item is None or item is ... or type(item) is int:
        return item
    if isinstance(item, slice):
        start, stop, step = (None if each is None else as_int(each) for each in (item.start, item.stop, item.step))
        if type(step) is int and step <= 0:
            raise ValueError("step must be greater than zero")
        return slice(start, stop, step)
    if isinstance(item, (bool, np.bool_, list, tuple, range, np.ndarray)):
        array = np.array(
            [each.tolist() if isinstance(each, Tensor) else each for each in item]
            if isinstance(item, (list, tuple))
            else item
        )
        is_integral = array.dtype.kind in "iu" and array.dtype != np.uint8  # which torch reads as a mask
        is_untyped = (not array.size or array.dtype.kind == "f") and not isinstance(item, np.ndarray)
        item = from_array(array.astype(np.int64, copy=False) if is_integral or is_untyped else array)
    if not isinstance(item, TENSOR_TYPES):
        if isinstance(item, str):
            raise TypeError("a tensor takes no text as an index")
        if not hasattr(item, "__index__"):
            raise IndexError(
                f"only integers, slices, ellipsis, None and tensors are valid indices, not {type(item).__name__}"
            )
        return operator.index(item)
    if _is_mask(item):
        return item
    if isinstance(item, Tensor) and not item.ndim and kind(item.dtype) == INTEGER:
        return item.item()
    if item.dtype not in (paddle.int64, paddle.int32):
        raise IndexError("an index tensor needs the dtype int64, int32, uint8 or bool")
    return item


def _items(index: Any, ndim: int) -> list[Any]:
    # torch still reads a short list of sequences or slices as a tuple.
    nested = (*TENSOR_TYPES, list, tuple, slice, np.ndarray, type(None), type(...))
    as_tuple = isinstance(index, list) and len(index) < 32 and any(isinstance(each, nested) for each in index)
    items = [_item(each) for each in (index if isinstance(index, tuple) or as_tuple else [index])]
    used = sum(each.ndim if _is_mask(each) else each is not None and each is not ... for each in items)
    if used > ndim:
        raise IndexError(f"too many indices for tensor of dimension {ndim}")
    whole: list[Any] = []
    rest = [_EVERYTHING] * (ndim - used)
    for each in items:
        whole, rest = (whole + rest, []) if each is ... else ([*whole, each], rest)
    return whole + rest


def _sliced_one_dim_at_a_time(tensor: Tensor, index: tuple[Any, ...]) -> Tensor:
    """A copy of a basic view, made one dimension at a time with the others folded together."""
    done: list[int] = []
    rest = list(tensor.shape)
    for item in _items(index, tensor.ndim):
        size = 1 if item is None else rest.pop(0)
        if item is not None and item != _EVERYTHING:
            tensor = native_getitem(reshaped(tensor, [math.prod(done), size, math.prod(rest)]), (_EVERYTHING, item))
        if type(item) is not int:
            done.append(1 if item is None else len(range(size)[item]))
    return paddle.assign(reshaped(tensor, done))


def _copied_view(tensor: Tensor, index: tuple[Any, ...]) -> Tensor:
    return track(_sliced_one_dim_at_a_time(tensor, index), tensor, _sliced_one_dim_at_a_time, (index,), copy=True)


def slicer(tensor: Tensor) -> Callable[[Tensor, tuple[Any, ...]], Tensor]:
    """The function that takes this tensor's basic views."""
    if not isinstance(tensor, Tensor):
        return operator.getitem
    return _copied_view if len(tensor.shape) > _MOST_DIMS_SLICED else sliced


def basic_view(tensor: Tensor, index: tuple[Any, ...]) -> Tensor:
    return slicer(tensor)(tensor, index)


def _split(tensor: Tensor, index: Any) -> tuple[Tensor, dict[int, Tensor]]:
    """The view that integers, slices and None select, and the index tensor for some of its dimensions."""
    basic: list[Any] = []
    tensors: dict[int, Tensor] = {}
    dim = source = 0
    for item in _items(index, tensor.ndim):
        if not isinstance(item, TENSOR_TYPES):
            if (
                type(item) is int
                and not is_open(tensor.shape[source])
                and not -tensor.shape[source] <= item < tensor.shape[source]
            ):
                raise IndexError(f"index {item} is out of bounds: dimension {source} has size {tensor.shape[source]}")
            basic.append(item)
            dim, source = dim + (type(item) is not int), source + (item is not None)
            continue
        columns, covered = [item], item.ndim if _is_mask(item) else 1
        if _is_mask(item):
            if isinstance(item, Tensor) and item.shape != tensor.shape[source : source + covered]:
                raise IndexError(
                    f"The shape of the mask {item.shape} does not match the indexed tensor's, {tensor.shape}"
                )
            columns = _true_positions(item)
        basic += [_EVERYTHING] * covered or [None]
        tensors |= dict(enumerate(columns, dim))
        dim, source = dim + len(columns), source + covered
    unchanged = tensors and all(each is _EVERYTHING or each == _EVERYTHING for each in basic)
    return tensor if unchanged else basic_view(tensor, tuple(basic) or (...,)), tensors


def _true_positions(mask: Tensor) -> list[Tensor]:
    if 0 in mask.shape:
        return [paddle.zeros([0], "int64")] * mask.ndim
    found = paddle.nonzero(cast(mask if mask.ndim else paddle.reshape(mask, [1]), paddle.bool))
    return [found[:, n] for n in range(max(mask.ndim, 1))]


def _place_of_picks(dims: Sequence[int]) -> int:
    """Index tensors side by side leave their result in their place; others put it first."""
    return dims[0] if dims[-1] - dims[0] < len(dims) else 0


class _Rows:
    """A tensor as a matrix with one row for each combination of its indexed dimensions."""

    def __init__(self, tensor: Tensor, indices: dict[int, Tensor]) -> None:
        shape, dims = tensor.shape, list(indices)
        try:
            self.picked = broadcast_sizes(*(each.shape for each in indices.values()))
        except ValueError:
            raise IndexError("shape mismatch: the index tensors do not broadcast to one shape") from None
        rows: Any = None
        # torch looks at no index where each picks nothing.
        is_read = not any(surely(size == 0) for dim, size in enumerate(shape) if dim not in indices)
        for dim, index in indices.items():
            index = expanded(cast(index, paddle.int64), self.picked)
            if is_read or not shape[dim]:
                index = check_indices(index, shape[dim], dim, IndexError, negative=True)
            else:
                index = paddle.zeros_like(index)
            rows = index if rows is None else rows * shape[dim] + index
        self.rows = reshaped(rows, [math.prod(self.picked)])
        self.order = dims + [dim for dim in range(len(shape)) if dim not in indices]
        self.rest = [shape[dim] for dim in self.order[len(dims) :]]
        self.matrix = reshaped(_permuted(tensor, self.order), [math.prod(shape[d] for d in dims), math.prod(self.rest)])
        before, count = _place_of_picks(dims), len(self.picked)
        self.result_order = [
            *range(count, count + before),
            *range(count),
            *range(count + before, count + len(self.rest)),
        ]


def _permuted(tensor: Tensor, order: Sequence[int]) -> Tensor:
    return tensor if list(order) == sorted(order) else paddle.transpose(tensor, list(order))


def _inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


@on_place_of_inputs
def get_item(tensor: Tensor, index: Any) -> Tensor:
    if meta.is_meta(tensor):
        return meta.call("__getitem__", get_item, (tensor, index), {})
    view, indices = _split(tensor, index)
    if not indices:
        return view
    dims = list(indices)
    return layouts.picked(_picked(tensor, index, view, indices), view, dims, _place_of_picks(dims))


def _picked(tensor: Tensor, index: Any, view: Tensor, indices: dict[int, Tensor]) -> Tensor:
    if subscripts.suits_read(view, *indices.values(), permuted=max(indices) >= len(indices)):
        with contextlib.suppress(IndexError):  # which is raised below, in torch's terms
            return subscripts.picked(view, indices)
    table = _Rows(view, indices)
    taken = reshaped(take_slices(table.matrix, 0, table.rows), table.picked + table.rest)
    if not table.picked and not isinstance(tensor, Tensor):  # traced integers, which select a view
        return track(taken, tensor, get_item, (index,), copy=True)
    return taken if (result := _permuted(taken, table.result_order)) is taken else result.clone()


def fitted(value: Any, shape: Sequence[int], dtype: Any) -> Tensor:
    """A number or a tensor, cast and broadcast as an assignment does."""
    if isinstance(value, (np.ndarray, list, tuple)):
        raise TypeError(f"can't assign a {type(value).__name__} to a tensor")
    value, shape = as_dtype(value, dtype), list(shape)
    sizes = list(value.shape)
    if sizes == shape:
        return value
    while len(sizes) > len(shape) and sizes[0] == 1:
        del sizes[0]
    if len(sizes) > len(shape) or any(
        have not in (1, want) and not is_open(have, want) for have, want in zip(sizes[::-1], shape[::-1])
    ):
        raise RuntimeError(f"shape mismatch: a value of shape {value.shape} cannot be broadcast to {shape}")
    return expanded(reshaped(value, sizes) if len(sizes) < value.ndim else value, shape)


def with_items(view: Tensor, indices: dict[int, Tensor], value: Any, accumulate: bool = False) -> Tensor:
    """A copy with the value stored at the indices."""
    table = _Rows(view, indices)
    shape = table.picked + table.rest
    value = _permuted(
        fitted(value, [shape[dim] for dim in table.result_order], view.dtype), _inverse(table.result_order)
    )
    size = [table.rows.shape[0], table.matrix.shape[1]]
    places = expanded(reshaped(table.rows, [size[0], 1]), size)
    matrix = (add_along if accumulate else assign_along)(table.matrix, 0, places, reshaped(value, size))
    return _permuted(reshaped(matrix, [view.shape[dim] for dim in table.order]), _inverse(table.order))


def _put_in_place(view: Tensor, indices: dict[int, Tensor], value: Any, accumulate: bool) -> bool:
    """Where no gradient follows the write, only the indexed elements are touched."""
    if not (all_in_host_memory(view, *indices.values()) and 0 not in view.shape):
        return False
    if not (type(value) in (int, float, bool) or (in_host_memory(value) and not is_recording(value))):
        return False
    if accumulate:  # NumPy is slow for each element that it adds
        count = max(math.prod(index.shape) for index in indices.values())
        if view.itemsize == 2 or (is_large(view) and count * 8 > math.prod(view.shape[dim] for dim in indices)):
            return False
    is_plain = is_plain_write(view) and not is_recording(ancestry(view)[0])
    return is_plain and subscripts.put(view, indices, as_dtype(value, view.dtype), accumulate)


@on_place_of_inputs
def put_items(tensor: Tensor, index: Any, value: Any, accumulate: bool = False) -> Tensor:
    if meta.is_meta(tensor):
        return tensor
    value = beside(value, tensor)
    view, indices = _split(tensor, index)
    if indices:
        if not _put_in_place(view, indices, value, accumulate):
            write(view, with_items(view, indices, value, accumulate))
    else:
        overlaps.check_assignment(view, value)
        value = fitted(value, view.shape, view.dtype)
        if _takes_everything(tensor, index, view):  # torch makes no view for it
            view = tensor
        write(view, view + value if accumulate else value)
    return tensor


def _takes_everything(tensor: Tensor, index: Any, view: Tensor) -> bool:
    items = index if type(index) is tuple else (index,)
    return isinstance(view, Tensor) and view.shape == tensor.shape and not any(item is None for item in items)


def _is_whole_mask(tensor: Tensor, index: Any) -> bool:
    return type(index) is Tensor and index.dtype is paddle.bool and index.shape == tensor.shape and 0 not in index.shape


def _steps_backwards(index: Any) -> bool:
    for item in index if type(index) is tuple else (index,):
        if type(item) is slice and item.step is not None and item.step < 0:
            return True
    return False


def _copied_plainly(tensor: Tensor, index: Any, value: Tensor) -> bool:
    """The usual assignment: of values that already fit, with no gradient."""
    if not (value.stop_gradient and is_basic(index) and is_plain_write(tensor)):
        return False
    try:
        view = native_getitem(tensor, index)
    except Exception:
        return False
    shape = view.shape
    if shape != value.shape or view.dtype is not value.dtype or 0 in shape or not view._is_shared_buffer_with(tensor):
        return False
    if _steps_backwards(index):
        return False
    if tensor._torch_layout or overlaps.share_memory(value, tensor):
        overlaps.check_assignment(basic_view(tensor, index if type(index) is tuple else (index,)), value)
    store(view, value)
    return True


def _filled_plainly(tensor: Tensor, index: Any, number: Any) -> bool:
    """The usual assignments of a number: to a row or under a mask, in float32."""
    if not (isinstance(tensor, Tensor) and tensor.dtype is paddle.float32 and type(number) in (int, float)):
        return False
    if type(index) is int and is_plain_write(tensor):
        native_setitem(tensor, index, float(number))
    elif _is_whole_mask(tensor, index) and tensor.stop_gradient:
        write(tensor, _C_ops.where(index, _C_ops.full_like(tensor, float(number), tensor.dtype, tensor.place), tensor))
    else:
        return False
    return True


def set_item(tensor: Tensor, index: Any, value: Any) -> None:
    if not (_copied_plainly if type(value) is Tensor else _filled_plainly)(tensor, index, value):
        put_items(tensor, index, value)
