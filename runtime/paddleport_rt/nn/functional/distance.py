"""Distances and similarities between vectors."""

from __future__ import annotations

import math

import paddle

from ... import _functions as ops
from ..._core.dims import empty_result, wrap_dim
from ..._core.dtypes import Tensor, cast
from ..._core.promotion import promote
from ..._core.registry import operation
from ..._ops.norms import distances
from ..._ops.reductions.sums import total
from ...linalg._top_level import norm
from ._shared import check_floating, widened


@operation
def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Tensor:
    return norm(ops.add(ops.sub(x1, x2), eps), p, -1, keepdim)


@operation
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    x1, x2 = promote(x1, x2)
    check_floating(x1, "cosine_similarity")
    if x1.shape != x2.shape:
        x1, x2 = ops.broadcast_tensors(x1, x2)
    dim = wrap_dim(dim, x1.ndim)

    def unit(x: Tensor) -> Tensor:
        length = norm(x, 2, dim, True)
        # torch clamps a tiny norm to eps, outside autograd.
        return x / (length + paddle.clip(eps - length.detach(), 0.0))

    product = unit(widened(x1)) * unit(widened(x2))
    return cast(total(product, dim), x1.dtype)


@operation
def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    if input.ndim != 2 or p < 0:
        raise RuntimeError(f"pdist only supports 2D tensors and non-negative p, got: {input.ndim}D and p={p}")
    check_floating(input, "pdist")
    count = input.shape[0]
    if count < 2 or not input.shape[1]:
        return empty_result([math.comb(count, 2)], input.dtype, input)
    first, second = paddle.triu_indices(count, count, 1)
    return distances(paddle.index_select(input, first) - paddle.index_select(input, second), float(p))
