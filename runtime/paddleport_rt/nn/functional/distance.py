"""Distances and similarities between vectors."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle

from ..._core.dims import empty_result, reduction_dims, wrap_dim
from ..._core.dtypes import FLOATING, Tensor, kind
from ..._core.promotion import promote
from ..._core.registry import FUNCTIONS, operation
from ._shared import check_floating, fill_where


def vector_norm(input: Tensor, p: float, dim: int | Sequence[int] | None, keepdim: bool) -> Tensor:
    if p != 2 or kind(input.dtype) != FLOATING or not input.ndim:
        return FUNCTIONS["norm"](input, p, dim, keepdim)
    squares = paddle.sum(input * input, reduction_dims(dim, input.ndim), keepdim=keepdim)
    zero = squares == 0  # where torch's gradient is 0
    return fill_where(zero, 0.0, paddle.sqrt(fill_where(zero, 1.0, squares)))


@operation
def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Tensor:
    return vector_norm(FUNCTIONS["add"](FUNCTIONS["sub"](x1, x2), eps), p, -1, keepdim)


@operation
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    x1, x2 = promote(x1, x2)
    check_floating(x1, "cosine_similarity")
    if x1.shape != x2.shape:
        x1, x2 = FUNCTIONS["broadcast_tensors"](x1, x2)
    dim = wrap_dim(dim, x1.ndim)

    def unit(x: Tensor) -> Tensor:
        norm = vector_norm(x, 2, dim, True)
        # torch raises a tiny norm to eps without telling autograd.
        return x / (norm + paddle.clip(eps - norm.detach(), 0.0))

    product = unit(x1) * unit(x2)
    return paddle.sum(product, dim) if product.ndim else product


@operation
def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    if input.ndim != 2 or p < 0:
        raise RuntimeError(f"pdist only supports 2D tensors and non-negative p, got: {input.ndim}D and p={p}")
    check_floating(input, "pdist")
    count = input.shape[0]
    if count < 2 or not input.shape[1]:
        return empty_result([math.comb(count, 2)], input.dtype, input)
    first, second = paddle.triu_indices(count, count, 1)
    return vector_norm(paddle.index_select(input, first) - paddle.index_select(input, second), p, 1, False)
