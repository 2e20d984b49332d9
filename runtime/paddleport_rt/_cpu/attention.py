"""Attention in float32 over blocks of queries, so that memory grows with the length and not with its square.

The backward pass computes each block's weights again.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import _C_ops

from .._core.basic_views import native_getitem
from .._core.dtypes import Tensor
from .._core.second_order import is_recording
from . import activations, onednn
from .arrays import all_in_host_memory, array_of, empty
from .copies import contiguous
from .products import matmul

Index = tuple[Any, ...]
_BLOCK = 2**18  # scores, which stay in the processor's cache
_FEWEST_QUERIES = 64  # in a block, for the products to run at full speed


def suits(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None) -> bool:
    """For many scores that are all finite: oneDNN's softmax passes over a NaN."""
    if not (onednn.AVAILABLE and query.dtype is paddle.float32 and all_in_host_memory(query, key, value, bias)):
        return False
    scores = [*query.shape[:-1], key.shape[-2]]
    if math.prod(scores) <= 4 * _BLOCK or len(scores) < 3 or not scores[:-2] == key.shape[:-2] == value.shape[:-2]:
        return False
    if bias is not None:
        fits = bias.ndim <= len(scores) and all(own in (1, size) for own, size in zip(bias.shape[::-1], scores[::-1]))
        if not fits or is_recording(bias) or not array_of(bias).max() < math.inf:
            return False
    return math.prod(float(np.abs(array_of(each)).max()) for each in (query, key)) < 1e20


def _part(tensor: Tensor, index: Index) -> Tensor:
    return contiguous(native_getitem(tensor, index))


class Attention(NamedTuple):
    """No query may be barred from every key."""

    is_causal: bool
    scale: float

    def _blocks(self, query: Tensor, key: Tensor, bias: Tensor | None) -> Iterator[tuple[Index, Index, Tensor]]:
        """The subscripts of some queries and of the keys that they see, and their weights."""
        (*batch, heads, queries, _), keys = query.shape, key.shape[-2]
        rows = min(max(_BLOCK // keys, _FEWEST_QUERIES), queries)
        group = max(_BLOCK // (rows * keys), 1)
        added = None if bias is None else np.broadcast_to(array_of(bias), (*batch, heads, queries, keys))
        later = np.triu(np.full((rows, min(rows, keys)), -np.inf, np.float32), 1) if self.is_causal else None
        for *outer, head, row in np.ndindex(*batch, -(-heads // group), -(-queries // rows)):
            planes, start = (*outer, slice(head * group, (head + 1) * group)), row * rows
            at, seen = (*planes, slice(start, start + rows)), (*planes, slice(keys if later is None else start + rows))
            scores = matmul(_C_ops.scale(_part(query, at), self.scale, 0.0, True), _part(key, seen), False, True)
            if added is not None:
                np.add(values := array_of(scores), added[at], values)
            if later is not None:
                corner = array_of(scores)[..., start:]
                corner += later[: corner.shape[1], : corner.shape[2]]
            yield at, seen, activations.forward(activations.SOFTMAX, scores, 2)

    def forward(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None) -> Tensor:
        output = empty([*query.shape[:-1], value.shape[-1]])
        key, value = contiguous(key), contiguous(value)
        for at, seen, weights in self._blocks(query, key, bias):
            array_of(output)[at] = array_of(matmul(weights, _part(value, seen)))
        return output

    def backward(self, grad: Tensor, query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None) -> list[Any]:
        found = [_C_ops.full(each.shape, 0.0, each.dtype, each.place) for each in (query, key, value)]
        (to_query, to_key, to_value), key, value = map(array_of, found), contiguous(key), contiguous(value)
        with np.errstate(all="ignore"):
            for at, seen, weights in self._blocks(query, key, bias):
                to_weights = matmul(own := _part(grad, at), _part(value, seen), False, True)
                to_scores = activations.backward(activations.SOFTMAX, to_weights, weights, 2)
                to_value[seen] += array_of(matmul(weights, own, True))
                to_query[at] = array_of(matmul(to_scores, _part(key, seen)))
                to_key[seen] += array_of(matmul(to_scores, _part(query, at), True))
            to_query *= self.scale
            to_key *= self.scale
        return [*found, None]
