"""Between Paddle's tensors and the tensors of a file."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .._core import aliases
from .._core.devices import device_of
from .._core.dtypes import Tensor, dtype_name
from .._core.errors import refuse
from .._core.true_views import true_view
from .formats.stored import ELEMENTS, Array, Memory, Stored, contiguous_strides, item_size

_BIT_PATTERNS = ("float8_e4m3fn", "float8_e5m2")  # NumPy holds these as bytes


class Loader:
    """Makes tensors that share memory wherever the stored ones do."""

    def __init__(self, place: Callable[[Tensor, str], Tensor]) -> None:
        self.place = place
        self.wholes: dict[tuple[Memory, str], Tensor] = {}

    def _whole(self, stored: Stored) -> Tensor:
        memory, dtype = stored.memory, stored.dtype
        if dtype in ("uint16", "uint32", "uint64"):
            refuse("torch.load", f"Paddle has no tensors of dtype {dtype}")
        if (memory, dtype) not in self.wholes:
            values = memory.read(dtype, 0, memory.data.size // item_size(dtype))
            whole = paddle.Tensor(values, paddle.CPUPlace(), False, False)
            whole = paddle.view(whole, getattr(paddle, dtype)) if dtype in _BIT_PATTERNS else whole
            self.wholes[memory, dtype] = self.place(whole, memory.location)
            if whole.place.is_cpu_place() and values.size and dtype not in ("bool", "bfloat16", *_BIT_PATTERNS):
                memory.data = np.from_dlpack(whole).view(np.uint8)  # frees the file's copy
        return self.wholes[memory, dtype]

    def tensor(self, stored: Stored) -> Tensor:
        whole = self._whole(stored)
        if 0 in stored.shape:
            tensor = paddle._C_ops.empty(list(stored.shape), whole.dtype, whole.place)
        else:
            start = stored.offset * item_size(stored.dtype)
            tensor = paddle._C_ops.as_strided(whole, list(stored.shape), list(stored.strides), start)
        tensor.stop_gradient = not stored.requires_grad
        return aliases.pin(tensor)  # others from the file may share its memory


class _Allocation(Memory):
    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor.detach()
        self.location = str(device_of(tensor))

    def read(self, dtype: str, start: int, stop: int) -> Array:
        if start == stop:
            return np.empty(0, ELEMENTS[dtype].carrier)
        span = paddle._C_ops.as_strided(self.tensor, [stop - start], [1], start * item_size(dtype))
        return (paddle.view(span, paddle.uint8) if dtype in _BIT_PATTERNS else span).numpy()


class Saver:
    """Describes tensors so that those which share memory share it in the file."""

    def __init__(self) -> None:
        self.allocations: dict[Any, _Allocation] = {}

    def stored(self, tensor: Tensor) -> Stored:
        dtype, shape, trains = dtype_name(tensor.dtype), tuple(tensor.shape), not tensor.stop_gradient
        if not math.prod(shape):
            return Stored(_Allocation(tensor), dtype, 0, shape, contiguous_strides(shape), trains)
        if (shared := true_view(tensor, aliases.ancestry(tensor)[0])) is not None:
            tensor = shared
        if any(stride < 0 for stride in tensor.strides):
            tensor = paddle.assign(tensor)
        memory = self.allocations.setdefault((tensor.data_ptr() - tensor.offset, dtype), _Allocation(tensor))
        return Stored(memory, dtype, tensor.offset // item_size(dtype), shape, tuple(tensor.strides), trains)
