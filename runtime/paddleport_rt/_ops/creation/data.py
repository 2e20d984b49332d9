"""Tensors from Python data, NumPy arrays and buffers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import paddle

from ..._core.aliases import note_unseen_writes, pin
from ..._core.dtypes import COMPLEX, INTEGER, NAMED_DTYPES, TENSOR_TYPES, DType, Tensor, cast, is_tensor, kind
from ..._core.errors import refuse
from ..._core.factories import as_shape, check_fits, filled, from_array, or_default
from ..._core.factory_options import factory, with_options
from ..._core.layouts import AS_IT_LIES
from ..._core.promotion import as_dtype, number_dtype, promote_types
from ..._core.registry import op
from ..._core.sizes import Size

_NUMBER_TYPES = frozenset((bool, int, float, complex))
_NAMES = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64 complex128"
_FROM_NUMPY = {np.dtype(name): NAMED_DTYPES[name] for name in _NAMES.split()}
_TO_NUMPY = {dtype: name for name, dtype in _FROM_NUMPY.items()} | {paddle.bfloat16: np.dtype("float32")}


def _array_dtype(array: Any) -> DType:
    if array.dtype not in _FROM_NUMPY:
        if not array.dtype.isnative:
            raise ValueError("the array is not in this machine's byte order; convert it with astype first")
        if array.dtype.kind == "u":
            refuse(f"torch.{array.dtype}", "Paddle has no such dtype; convert the array with astype first")
        raise TypeError(f"can't convert np.ndarray of type {array.dtype}: only numbers and bools are supported")
    return _FROM_NUMPY[array.dtype]


def _copy_array(array: Any, dtype: DType | None) -> Tensor:
    if dtype is None or array.dtype.kind != "u":
        own = _array_dtype(array)
        return cast(from_array(array), own if dtype is None else dtype)
    return cast(from_array(array.astype(_TO_NUMPY[dtype])), dtype)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, str):
        raise ValueError("too many dimensions 'str'")
    if isinstance(value, (*TENSOR_TYPES, Mapping, np.generic)) or getattr(value, "shape", None) == ():
        return False
    return hasattr(value, "__len__") and hasattr(value, "__getitem__")


def _typed_items(sequence: Any) -> Any:
    """A column of pandas yields Python's numbers, but torch takes the dtype from indexing it, which gives NumPy's."""
    dtype = getattr(sequence, "dtype", None)
    return np.asarray(sequence) if isinstance(dtype, np.dtype) and hasattr(sequence, "__array__") else sequence


def _flatten(data: Any) -> tuple[list[int], list[Any]]:
    """The shape of nested sequences and their innermost items; arrays that lie side by side stay whole."""
    shape, items = [], [data]
    while items and _is_sequence(items[0]) and not all(isinstance(item, np.ndarray) for item in items):
        shape.append(len(items[0]))
        if len(shape) > 64:
            raise ValueError(f"too many dimensions '{type(data).__name__}'")
        for item in items:
            if type(item) is not list and not _is_sequence(item):
                raise TypeError("not a sequence")
            if len(item) != shape[-1]:
                raise ValueError(f"expected sequence of length {shape[-1]} at dim {len(shape) - 1} (got {len(item)})")
        items = list(chain.from_iterable(item if type(item) is list else _typed_items(item) for item in items))
    return shape, items


def _item_dtype(item: Any) -> DType:
    if isinstance(item, (np.generic, np.ndarray)):
        return _array_dtype(item)
    if is_tensor(item):  # a float computed from an open size is a subclass, and stands for a Python one
        is_number = isinstance(item, paddle.pir.Value) and type(item) is not paddle.pir.Value
        return or_default(None) if is_number and kind(item.dtype) != INTEGER else item.dtype
    if not isinstance(item, (int, float, complex)):
        error = TypeError if isinstance(item, (list, tuple)) else RuntimeError
        raise error(f"Could not infer dtype of {type(item).__name__}")
    return number_dtype(item)


def _item_value(item: Any) -> Any:
    if not is_tensor(item):
        return item
    if any(size != 1 for size in item.shape):
        raise ValueError("each tensor inside a list of values must have exactly one element")
    return item.item()


def _from_items(data: Any, dtype: DType | None) -> Tensor:
    shape, items = _flatten(data)
    types = set(map(type, items))
    if dtype is None and items:
        samples = [each() for each in types] if types <= _NUMBER_TYPES else items
        dtype = reduce(promote_types, map(_item_dtype, samples))
    dtype = or_default(dtype)
    if any(issubclass(each, paddle.pir.Value) for each in types):
        return paddle.reshape(paddle.stack([paddle.reshape(as_dtype(x, dtype), []) for x in items]).detach(), shape)
    if not types <= _NUMBER_TYPES:
        items = [_item_value(item) for item in items]
    if type(None) in types or str in types or (complex in types and kind(dtype) != COMPLEX):
        raise TypeError("the data must be real numbers")
    array = _as_array(items, dtype)
    return cast(from_array(array.reshape(*shape, *array.shape[1:]) if shape else array.reshape(array.shape[1:])), dtype)


def _as_array(items: list[Any], dtype: DType) -> Any:
    if kind(dtype) != INTEGER:
        with np.errstate(over="ignore"):
            return np.array(items, _TO_NUMPY[dtype])
    try:
        array = np.array(items, np.int64)
    except OverflowError:
        raise ValueError("Overflow when unpacking long long") from None
    if dtype is not paddle.int64 and array.size:
        check_fits(int(array.min()), dtype)
        check_fits(int(array.max()), dtype)
    return array.astype(_TO_NUMPY[dtype], copy=False)


@factory()
def tensor(data: Any, *, dtype: DType | None = None) -> Tensor:
    if is_tensor(data):
        return paddle.assign(cast(data.detach(), _item_dtype(data) if dtype is None else dtype))
    return _copy_array(data, dtype) if isinstance(data, np.ndarray) else _from_items(data, dtype)


@factory()
def new_tensor(input: Tensor, data: Any, *, dtype: DType | None = None) -> Tensor:
    return tensor(data, dtype=input.dtype if dtype is None else dtype)


@factory()
def new(input: Tensor, *args: Any, size: Any = None, other: Tensor | None = None) -> Tensor:
    """Sizes give an empty tensor; anything else is data."""
    args = args if other is None else (other,)
    if size is None and len(args) == 1 and not isinstance(args[0], (int, np.integer, Size)):
        if not is_tensor(args[0]):
            return tensor(args[0], dtype=input.dtype)
        if args[0].dtype != input.dtype:
            raise TypeError(f"expected a tensor of dtype {input.dtype}, but got {args[0].dtype}")
        return paddle.reshape(args[0], args[0].shape)
    return filled(as_shape(args or (0,), size), 0, input.dtype)


@op(method=False)
def from_numpy(ndarray: Any, /) -> Tensor:
    if not isinstance(ndarray, np.ndarray):
        raise TypeError(f"expected np.ndarray (got {type(ndarray).__name__})")
    _array_dtype(ndarray)
    if any(step < 0 and size > 1 for step, size in zip(ndarray.strides, ndarray.shape)):
        raise ValueError("the array has a negative stride; pass array.copy()")
    if any(step % ndarray.itemsize for step in ndarray.strides):
        raise ValueError("the array's strides are not whole numbers of elements; pass array.copy()")
    if not ndarray.size or not paddle.in_dynamic_mode():
        return from_array(ndarray)
    if ndarray.flags.c_contiguous:
        result = _on_memory_of(ndarray)
    else:
        steps = [abs(step) // ndarray.itemsize for step in ndarray.strides]
        span = 1 + sum((size - 1) * step for size, step in zip(ndarray.shape, steps))
        memory = _on_memory_of(np.lib.stride_tricks.as_strided(ndarray, [span], [ndarray.itemsize]))
        result = pin(paddle._C_ops.as_strided(memory, ndarray.shape, steps, 0))
        result._torch_layout = AS_IT_LIES
    note_unseen_writes(result)
    return result


def _on_memory_of(array: Any) -> Tensor:
    """Avoids DLPack: Paddle keeps one owner for each address, and so never frees an array that it is given twice."""
    return pin(paddle.Tensor(array, paddle.CPUPlace(), False, True))


@with_options
def _shared(data: Any, *, dtype: DType | None = None) -> Tensor:
    if isinstance(data, np.ndarray) and (dtype is None or _FROM_NUMPY.get(data.dtype) == dtype):
        return from_numpy(data)
    if is_tensor(data):
        return data if dtype is None else cast(data, dtype)
    return tensor(data, dtype=dtype)


@op(method=False)
def as_tensor(data: Any, dtype: DType | None = None, device: Any = None) -> Tensor:
    return _shared(data, dtype=dtype, device=device)


@op(method=False)
def frombuffer(buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False) -> Tensor:
    array = np.frombuffer(buffer, np.int16 if dtype == paddle.bfloat16 else _TO_NUMPY[dtype], count, offset)
    if not array.size:
        raise ValueError("both buffer length and count must not be 0")
    shared = from_numpy(array)
    return _shared(paddle.view(shared, dtype) if shared.dtype != dtype else shared, requires_grad=requires_grad)


@op(method=False)
def asarray(
    obj: Any,
    *,
    dtype: DType | None = None,
    device: Any = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    if isinstance(obj, np.ndarray):
        obj = from_numpy(obj)
    elif not is_tensor(obj) and not isinstance(obj, np.generic) and _is_buffer(obj):
        obj = frombuffer(obj, dtype=or_default(dtype))
    result = _shared(obj, dtype=dtype, device=device)
    if copy is False and result is not obj:
        raise ValueError("can't alias the given data with that dtype and device; pass copy=True")
    if copy and result is obj:
        result = paddle.assign(result)
    if requires_grad is False and not result.stop_gradient:
        return result.detach()
    return _shared(result, requires_grad=requires_grad)


def _is_buffer(value: Any) -> bool:
    try:
        memoryview(value)
    except TypeError:
        return False
    return True
