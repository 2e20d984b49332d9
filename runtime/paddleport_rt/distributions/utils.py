"""Helpers for writing distributions."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .._core.dtypes import DType, Tensor, default_dtype, is_tensor
from .._core.places import on_place_of_inputs
from .._core.promotion import as_dtype
from .._functions import (
    broadcast_tensors,
    clamp,
    finfo,
    flatten,
    index_add,
    index_select,
    log,
    log1p,
    randn,
    sigmoid,
    softmax,
    unflatten,
    zeros,
)
from .._functions import sum as sum_over
from ._tensors import Shape

__all__ = [
    "_standard_normal",
    "_sum_rightmost",
    "broadcast_all",
    "clamp_probs",
    "lazy_property",
    "logits_to_probs",
    "probs_to_logits",
    "tril_matrix_to_vec",
    "vec_to_tril_matrix",
]


@on_place_of_inputs
def broadcast_all(*values: Any) -> tuple[Tensor, ...]:
    """Tensors of one shape. Numbers take the dtype of the first tensor."""
    if not all(is_tensor(value) or isinstance(value, numbers.Number) for value in values):
        raise ValueError("a distribution's parameters are numbers or tensors")
    dtype = next((value.dtype for value in values if is_tensor(value)), None) or default_dtype()
    tensors = [value if is_tensor(value) else as_dtype(value, dtype) for value in values]
    if all(each.shape == tensors[0].shape for each in tensors):
        return tuple(tensors)
    return tuple(broadcast_tensors(*tensors))


def _standard_normal(shape: Shape, dtype: DType, device: Any = None) -> Tensor:
    return randn(list(shape), dtype=dtype, device=device)


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    return sum_over(value, list(range(-dim, 0))) if dim else value


def clamp_probs(probs: Tensor) -> Tensor:
    eps = finfo(probs.dtype).eps
    return clamp(probs, eps, 1 - eps)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return sigmoid(logits) if is_binary else softmax(logits, -1)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    probs = clamp_probs(probs)
    return log(probs) - log1p(-probs) if is_binary else log(probs)


class lazy_property:
    """Computed on first use and then stored. Gradients are recorded even if that use is under `no_grad`."""

    def __init__(self, wrapped: Callable[[Any], Any]) -> None:
        self.wrapped, self.name, self.__doc__ = wrapped, wrapped.__name__, wrapped.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, obj_type: Any = None) -> Any:
        if instance is None:
            return self
        with paddle.enable_grad():
            value = self.wrapped(instance)
        setattr(instance, self.name, value)
        return value


def _triangle_positions(size: int, diag: int) -> Tensor:
    return paddle.to_tensor(np.flatnonzero(np.tri(size, k=diag)))


def tril_matrix_to_vec(mat: Tensor, diag: int = 0) -> Tensor:
    size = mat.shape[-1]
    if not -size <= diag < size:
        raise ValueError(f"diag ({diag}) provided is outside [{-size}, {size - 1}].")
    return index_select(flatten(mat, -2), -1, _triangle_positions(size, diag))


def vec_to_tril_matrix(vec: Tensor, diag: int = 0) -> Tensor:
    count = vec.shape[-1]
    sizes = (size for size in range(abs(diag), count + abs(diag) + 1) if np.tri(size, k=diag).sum() >= count)
    size = next(sizes)
    if np.tri(size, k=diag).sum() != count:
        raise ValueError(f"The size of last dimension is {count}, which is not the lower triangle of a square matrix.")
    flat = zeros([*vec.shape[:-1], size * size], dtype=vec.dtype)
    return unflatten(index_add(flat, -1, _triangle_positions(size, diag), vec), -1, (size, size))
