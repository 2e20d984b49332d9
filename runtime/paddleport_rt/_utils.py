"""The private helpers with which programs bucket their gradients."""

from __future__ import annotations

from collections.abc import Sequence

from ._core.dtypes import Tensor
from ._functions import cat, numel, split

__all__ = ["_flatten_dense_tensors", "_unflatten_dense_tensors"]


def _flatten_dense_tensors(tensors: Sequence[Tensor]) -> Tensor:
    flat = [tensor.reshape([-1]) for tensor in tensors]
    return flat[0] if len(flat) == 1 else cat(flat)


def _unflatten_dense_tensors(flat: Tensor, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    pieces = split(flat, [numel(tensor) for tensor in tensors])
    return tuple(piece.view(tensor.shape) for piece, tensor in zip(pieces, tensors))
