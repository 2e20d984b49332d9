"""Reading and writing at index tensors with no gradient, at a cost that follows the indices and not the tensor.

Paddle's kernels first copy a tensor that has strides or a narrow dtype, and each one that writes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .._core.dtypes import Tensor
from .._core.second_order import is_recording
from .arrays import all_in_host_memory, array_of, is_large, native_is_contiguous, tensor_of

_GATHERED = {id(dtype) for dtype in (paddle.float32, paddle.float64, paddle.int32, paddle.int64)}


def _subscript(indices: dict[int, Tensor]) -> tuple[Any, ...]:
    return tuple([array_of(indices[dim]) if dim in indices else slice(None) for dim in range(max(indices) + 1)])


def suits_read(tensor: Tensor, *indices: Tensor, permuted: bool = False) -> bool:
    """Whether Paddle's kernel would copy all of a large tensor, as it must once that is `permuted`."""
    return (
        is_large(tensor)
        and (permuted or id(tensor.dtype) not in _GATHERED or not native_is_contiguous(tensor))
        and not is_recording(tensor)
        and all_in_host_memory(*indices)
    )


def picked(tensor: Tensor, indices: dict[int, Tensor]) -> Tensor:
    """With an index for some of the dimensions. NumPy orders the result's dimensions as torch does."""
    return tensor_of(array_of(tensor)[_subscript(indices)], tensor.dtype)


def picked_along(tensor: Tensor, dim: int, index: Tensor) -> Tensor:
    places: list[Any] = list(np.indices(index.shape, sparse=True))
    places[dim] = array_of(index)
    return tensor_of(array_of(tensor)[tuple(places)], tensor.dtype)


def put(tensor: Tensor, indices: dict[int, Tensor], value: Tensor, accumulate: bool) -> bool:
    """False, with nothing written, where an index or the value's shape does not fit."""
    target, subscript = array_of(tensor), _subscript(indices)
    try:
        if accumulate:
            with np.errstate(all="ignore"):
                np.add.at(target, subscript, array_of(value))
        else:
            target[subscript] = array_of(value)
    except (IndexError, ValueError):
        return False
    tensor._bump_inplace_version()
    return True
