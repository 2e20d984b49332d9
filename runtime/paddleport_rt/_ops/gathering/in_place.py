"""The in-place forms of the operations that write at an index along one dimension."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
import paddle

from ..._core.dtypes import Tensor
from ..._core.indexing import put_items
from ..._core.registry import Operation, in_place, register
from ..._core.scattering import take_slices
from ..._core.second_order import is_recording
from ..._core.writes import is_plain_write
from ..._cpu.arrays import array_of, in_host_memory, is_large, tensor_of
from . import elements, slices

_SMALL_SHARE = 1 / 8


def _touched_slices(input: Tensor, dim: Any, index: Any) -> tuple[Tensor, Tensor] | None:
    """The distinct indices and the place of each index among them, where they name a small share of the slices."""
    if not (is_large(input, _SMALL_SHARE) and type(dim) is int and -input.ndim <= dim < input.ndim):
        return None
    if not (in_host_memory(index) and index.dtype is paddle.int64 and is_plain_write(input)):
        return None
    if not 0 < math.prod(index.shape) <= math.prod(input.shape) * _SMALL_SHARE**2:
        return None
    size, (touched, places) = input.shape[dim], np.unique(array_of(index), return_inverse=True)
    if touched[0] < 0 or touched[-1] >= size or len(touched) > size * _SMALL_SHARE:
        return None
    return tensor_of(touched, paddle.int64), tensor_of(places.reshape(index.shape), paddle.int64)


def _on_touched_slices(function: Operation) -> Operation:
    """A write to a few slices of a large tensor runs on a copy of those alone."""
    on_whole = in_place(function)

    @functools.wraps(on_whole)
    def call(input: Any, *args: Any, **kwargs: Any) -> Any:
        found = _touched_slices(input, *args[:2]) if len(args) > 1 else None
        if found is None or is_recording(*(each for each in (*args, *kwargs.values()) if isinstance(each, Tensor))):
            return on_whole(input, *args, **kwargs)
        dim, (touched, places) = args[0] % input.ndim, found
        part = function(take_slices(input, dim, touched), dim, places, *args[2:], **kwargs)
        return put_items(input, (*[slice(None)] * dim, touched), part)

    return call


for _function in (
    *(slices.index_add, slices.index_copy, slices.index_reduce, slices.index_fill),
    *(elements.scatter, elements.scatter_add, elements.scatter_reduce),
):
    register(f"{_function.__name__}_", _on_touched_slices(_function))
