"""NumPy arrays in the memory of large tensors, for the copies and sums that Paddle does one element at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .._core.dtypes import NAMED_DTYPES, DType, Tensor, dtype_name
from .._core.places import CPU, ONLY_CPU
from .libraries import PADDLE_CORE

# Elements, from which the kernels of this package repay their cost in Python.
LARGE: float = 2048 if PADDLE_CORE else math.inf
# Paddle's own methods, from before the runtime wraps them.
native_detach, native_is_contiguous = Tensor.detach, Tensor.is_contiguous
# NumPy has no bfloat16, so it gets the bits.
_TYPES = {id(each): np.dtype(dtype_name(each).replace("bfloat", "uint")) for each in NAMED_DTYPES.values()}


def in_host_memory(tensor: Any) -> bool:
    """Whether this is an eager, dense tensor with elements that the CPU can read."""
    return (
        isinstance(tensor, Tensor)
        and PADDLE_CORE is not None
        and tensor.is_dense()
        and tensor.data_ptr() is not None
        and (ONLY_CPU or tensor.place.is_cpu_place())
        and id(tensor.dtype) in _TYPES
        and paddle.in_dynamic_mode()
    )


def all_in_host_memory(*tensors: Tensor | None) -> bool:
    return all(tensor is None or in_host_memory(tensor) for tensor in tensors)


def is_large(tensor: Any, times: float = 1) -> bool:
    """Whether `times` its size is."""
    return isinstance(tensor, Tensor) and math.prod(tensor.shape) * times >= LARGE and in_host_memory(tensor)


def is_large_float(tensor: Any, times: float = 1) -> bool:
    return tensor.dtype is paddle.float32 and is_large(tensor, times)


def array_of(tensor: Tensor) -> np.ndarray:
    dtype = _TYPES[id(tensor.dtype)]
    interface = {"data": (tensor.data_ptr(), False), "shape": tuple(tensor.shape), "typestr": dtype.str, "version": 3}
    if not native_is_contiguous(tensor):
        interface["strides"] = tuple([step * dtype.itemsize for step in tensor.strides])
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=native_detach(tensor)))


def empty(shape: Sequence[int], dtype: DType = paddle.float32) -> Tensor:
    return _C_ops.empty(shape, dtype, CPU)


def tensor_of(array: Any, dtype: DType) -> Tensor:
    """A contiguous copy. For bfloat16 the array holds the bits."""
    tensor = empty(array.shape, dtype)
    if array.size:
        np.copyto(array_of(tensor), array)
    return tensor
