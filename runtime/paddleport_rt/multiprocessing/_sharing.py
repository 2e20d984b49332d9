"""Tensors in memory that several processes map."""

from __future__ import annotations

import os
import weakref
from multiprocessing import heap
from multiprocessing.reduction import ForkingPickler
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .._core import aliases
from .._core.dtypes import DType, Tensor
from .._core.writes import store
from ..nn.parameter import Parameter


class _Mapping(np.ndarray[Any, Any]):
    """The bytes of an arena: a file with no name, which the system frees with its last user. Its tensors hold this."""

    arena: Any

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _received, (self.arena,)


_mappings: weakref.WeakValueDictionary[int, _Mapping] = weakref.WeakValueDictionary()  # by address
_empty_and_shared: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()  # these have no address


def _mapped(arena: Any) -> Tensor:
    """Once for each arena: Paddle never frees an array whose address it is given twice."""
    array = np.frombuffer(arena.buffer, np.uint8).view(_Mapping)
    array.arena, _mappings[array.ctypes.data] = arena, array
    return paddle.from_dlpack(array)


def _received(arena: Any) -> Tensor:
    weakref.finalize(arena, os.close, arena.fd).atexit = False  # Python closes only the arenas that it made here
    return _mapped(arena)


def _address(tensor: Tensor) -> int:
    return int(tensor.data_ptr() - tensor.offset)


def _placed(memory: Tensor, shape: list[int], strides: list[int], offset: int) -> Tensor:
    view = _C_ops.as_strided(memory, shape or [1], strides or [1], offset)
    return view if shape else _C_ops.reshape(view, [])


def is_shared(tensor: Tensor) -> bool:
    if not tensor.place.is_cpu_place():
        return True
    if 0 not in tensor.shape:
        return _address(tensor) in _mappings
    link = getattr(tensor, "_link", None)
    return id(tensor) in _empty_and_shared or (link is not None and is_shared(link.parent))


def share(tensor: Tensor) -> Tensor:
    """Move the memory that the tensor and its views lie in."""
    if is_shared(tensor):
        return tensor
    if 0 in tensor.shape:
        _empty_and_shared[id(tensor)] = tensor
        if (link := getattr(tensor, "_link", None)) is not None:
            share(link.parent)
        return tensor
    root = aliases.ancestry(tensor)[0]
    if not tensor._is_shared_buffer_with(root):  # a view that Paddle has copied
        root = tensor
    family = [root, *(view for view, _ in aliases.descendants(root) if view._is_shared_buffer_with(root))]
    count = root._holder_size() // root.itemsize
    memory = _C_ops.view_dtype(_mapped(heap.Arena(count * root.itemsize)), root.dtype)
    store(memory, _placed(aliases.native_detach(root), [count], [1], 0))
    for member in family:
        _placed(_C_ops.view_dtype(memory, member.dtype), [1], [1], member.offset)._share_buffer_to(member)
    return aliases.pin(tensor)


def _rebuild(
    memory: Tensor | None, dtype: DType, shape: list[int], strides: list[int], offset: int, requires_grad: bool
) -> Tensor:
    if memory is None:
        tensor = paddle.empty(shape, dtype)
    else:
        tensor = _placed(_C_ops.view_dtype(memory, dtype), shape, strides, offset)
    tensor.stop_gradient = not requires_grad
    return aliases.pin(tensor)


def reduce_tensor(tensor: Tensor) -> Any:
    if isinstance(tensor, Parameter):
        return share(tensor).__reduce_ex__(2)
    if not tensor.stop_gradient and not tensor.is_leaf:
        raise RuntimeError("a non-leaf tensor that requires grad cannot leave its process; detach() it first")
    mapping = None if 0 in tensor.shape else _mappings[_address(share(tensor))]
    layout = list(tensor.shape), list(tensor.strides), tensor.offset
    return _rebuild, (mapping, tensor.dtype, *layout, not tensor.stop_gradient)


ForkingPickler.register(Parameter, reduce_tensor)
