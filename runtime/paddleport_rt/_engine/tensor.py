"""The tensor: a strided view of a block of bytes. `modules.py` gives it its operations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .dtypes import OF_NUMPY, Array, to_numpy
from .missing import stop
from .places import CPU, Device, place_of


class Size(list[int]):
    __module__ = "paddle"

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        return Size(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def __eq__(self, other: object) -> bool:
        return list(self) == (list(other) if isinstance(other, (list, tuple)) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __add__(self, other: Any) -> Any:
        return Size([*self, *other]) if isinstance(other, (list, tuple)) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return Size([*other, *self]) if isinstance(other, (list, tuple)) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return Size(super().__mul__(times))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"paddle.Size({list(self)})"


class _Count(int):
    """`x.size` is the number of elements, and `x.size()` the shape."""

    shape: Size

    def __call__(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]


def usual_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]


def _address(values: Array) -> int:
    return int(values.__array_interface__["data"][0])


def over(memory: Array, dtype: Any, shape: Sequence[int], strides: Sequence[int], offset: int) -> Tensor:
    """A tensor in this memory. As in Paddle, strides count elements and the offset bytes."""
    tensor, steps = object.__new__(Tensor), [step * np.dtype(dtype).itemsize for step in strides]
    try:
        values = np.ndarray(shape, dtype, memory.data, 0 if 0 in shape else offset, steps)
    except (ValueError, TypeError):
        stop("view that reaches beyond its memory")
    tensor._memory, tensor._values = memory, values
    return tensor


def fresh(values: Any) -> Tensor:
    """A copy in memory of its own."""
    values = np.array(values, order="C")
    return over(values.reshape(-1).view(np.uint8), to_numpy(values.dtype), values.shape, usual_strides(values.shape), 0)


def sharing(values: Array, owner: Tensor) -> Tensor:
    """A NumPy view of the owner's values."""
    strides = [step // values.itemsize for step in values.strides]
    return over(owner._memory, values.dtype, values.shape, strides, _address(values) - _address(owner._memory))


def from_dlpack(values: Array) -> Tensor:
    if not isinstance(values, np.ndarray) or not values.size or min(values.strides, default=0) < 0:
        stop("from_dlpack of this object")
    strides = [step // values.itemsize for step in values.strides]
    length = 1 + sum((size - 1) * step for size, step in zip(values.shape, strides))
    memory = np.lib.stride_tricks.as_strided(values, [length], [values.itemsize]).view(np.uint8)
    return over(memory, to_numpy(values.dtype), values.shape, strides, 0)


def _without_gradients(constant: bool) -> property:
    def assign(self: Tensor, value: bool) -> None:
        if value != constant:
            stop("autograd")

    return property(lambda self: constant, assign)


class Tensor:
    __module__ = "paddle"
    __slots__ = ("__dict__", "__weakref__", "_memory", "_values")
    __array_ufunc__ = None
    _memory: Array
    _values: Array

    place, is_leaf, is_cuda, persistable = CPU, True, False, False
    stop_gradient, requires_grad = _without_gradients(True), _without_gradients(False)

    def __init__(
        self,
        value: Any = None,
        place: Any = None,
        persistable: bool = False,
        zero_copy: bool = False,
        name: Any = None,
        stop_gradient: bool = True,
    ) -> None:
        if type(self) is not Tensor:
            stop("layers or parameters")
        if not isinstance(value, np.ndarray) or (zero_copy and not value.flags.c_contiguous):
            stop("such way to construct a paddle.Tensor")
        place_of(place)
        self._set_impl(from_dlpack(value.reshape(-1).reshape(value.shape)) if zero_copy else fresh(value))
        self.stop_gradient = stop_gradient

    def _set_impl(self, other: Tensor) -> None:
        self._memory, self._values = other._memory, other._values

    _share_data_with = _set_impl

    def get_tensor(self) -> Tensor:
        return self

    def detach(self) -> Tensor:
        alias = object.__new__(Tensor)
        alias._set_impl(self)
        return alias

    data = property(detach, lambda self, value: stop("assignment to Tensor.data"))
    grad = property(lambda self: None, lambda self, value: stop("autograd"))
    device = property(lambda self: Device("cpu"))
    dtype = property(lambda self: OF_NUMPY[self._values.dtype])
    shape = property(lambda self: Size(self._values.shape))
    ndim = property(lambda self: self._values.ndim)
    itemsize = property(lambda self: self._values.itemsize)
    strides = property(lambda self: [step // self.itemsize for step in self._values.strides])
    offset = property(lambda self: _address(self._values) - _address(self._memory))

    @property
    def size(self) -> int:
        count = _Count(self._values.size)
        count.shape = self.shape
        return count

    def data_ptr(self) -> int:
        return _address(self._values)

    def is_contiguous(self) -> bool:
        return self.strides == usual_strides(self.shape)

    def is_dense(self) -> bool:
        return True

    def _is_initialized(self) -> bool:
        return True

    def _holder_size(self) -> int:
        return self._memory.size

    def _is_shared_buffer_with(self, other: Tensor) -> bool:
        return self._memory is other._memory

    def _is_shared_underline_tensor_with(self, other: Tensor) -> bool:
        return self._values is other._values

    def is_dist(self) -> bool:
        return False

    def _getitem_from_offset(self) -> Array:
        return self._values.reshape(())

    def _bump_inplace_version(self) -> None:
        """Only autograd reads versions."""

    def numpy(self) -> Array:
        return self._values.copy("K")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(self._values, dtype, order="C")

    def __dlpack__(self, **options: Any) -> Any:
        return self._values.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._values.__dlpack_device__()

    def __hash__(self) -> int:
        return id(self)

    def __deepcopy__(self, memo: Any) -> Tensor:
        return fresh(self._values)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Tensor, (self.numpy(),)

    def __repr__(self) -> str:
        form = f"shape={list(self.shape)}, dtype={self._values.dtype}, place={self.place}, stop_gradient=True"
        return f"Tensor({form},\n       {np.array2string(self._values, separator=', ', prefix=' ' * 7)})"

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec) if self.ndim else format(self._values.item(), spec)
