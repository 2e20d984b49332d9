"""flash_attn's functions through the runtime's attention. Tensors are (batch, length, heads, width).

`deterministic` and the longest lengths only steer flash_attn's kernels, and cannot change a result.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import paddle

from ... import _functions as ops
from ... import method
from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.places import on_place_of_inputs
from ...nn import functional as F

__all__ = [
    "flash_attn_func",
    "flash_attn_kvpacked_func",
    "flash_attn_qkvpacked_func",
    "flash_attn_varlen_func",
    "flash_attn_varlen_kvpacked_func",
    "flash_attn_varlen_qkvpacked_func",
]


def _bias(queries: int, keys: int, left: int, right: int, slopes: Tensor | None) -> Tensor | None:
    if left < 0 and right < 0 and slopes is None:
        return None
    # The last query lines up with the last key, where torch's `is_causal` lines up the first.
    ahead = ops.arange(keys) - ops.arange(keys - queries, keys)[:, None]
    barred = (ahead < (-left if left >= 0 else -keys - queries)) | (ahead > (right if right >= 0 else keys + queries))
    bias = (
        ops.zeros(queries, keys, dtype=paddle.float32)
        if slopes is None
        else -slopes.detach()[..., None, None] * ops.abs(ahead)
    )
    return ops.masked_fill(bias, barred, -math.inf)


def _capped(q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None, dropout_p: float, scale: float, cap: float) -> Tensor:
    k, v = (ops.repeat_interleave(each.float(), q.shape[1] // k.shape[1], 1) for each in (k, v))
    scores = cap * ops.tanh(ops.matmul(q.float(), k.mT) * (scale / cap))
    scores = scores if bias is None else scores + bias
    blind = ops.all(ops.isneginf(scores), -1, keepdim=True)
    weights = ops.masked_fill(ops.softmax(ops.masked_fill(scores, blind, 0), -1), blind, 0)
    return ops.matmul(F.dropout(weights, dropout_p), v).astype(q.dtype)


@on_place_of_inputs
def flash_attn_func(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    alibi_slopes: Tensor | None = None,
    deterministic: bool = False,
    return_attn_probs: bool = False,
) -> Tensor:
    if return_attn_probs:
        refuse("flash_attn", "return_attn_probs exposes its kernels' own state; compute the weights with softmax")
    if q.ndim != 4 or k.ndim != 4 or q.shape[2] % k.shape[2]:
        raise RuntimeError("q, k and v must be (batch, length, heads, width), with k's heads dividing q's")
    # A plain triangle needs no mask, which lets a fused kernel skip the rest.
    is_triangle = causal and q.shape[1] == k.shape[1] and window_size[0] < 0 and alibi_slopes is None and not softcap
    right = -1 if is_triangle else 0 if causal else window_size[1]
    bias = _bias(q.shape[1], k.shape[1], window_size[0], right, alibi_slopes)
    scale = q.shape[-1] ** -0.5 if softmax_scale is None else softmax_scale
    q, k, v = (ops.transpose(each, 1, 2) for each in (q, k, v))
    if softcap > 0:
        output = _capped(q, k, v, bias, dropout_p, scale, softcap)
    else:
        output = F.scaled_dot_product_attention(q, k, v, bias, dropout_p, is_triangle, scale, enable_gqa=True)
    return method.contiguous(ops.transpose(output, 1, 2))


def flash_attn_kvpacked_func(q: Tensor, kv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    k, v = ops.unbind(kv, 2)
    return flash_attn_func(q, k, v, *args, **kwargs)


def flash_attn_qkvpacked_func(qkv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return flash_attn_kvpacked_func(qkv[:, :, 0], qkv[:, :, 1:], *args, **kwargs)


def _sequences(packed: Tensor, ends: Tensor) -> Sequence[Tensor]:
    return ops.split(packed[None], [end - start for start, end in itertools.pairwise(ends.tolist())], 1)


def flash_attn_varlen_func(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: int,
    max_seqlen_k: int,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    alibi_slopes: Tensor | None = None,
    deterministic: bool = False,
    return_attn_probs: bool = False,
    block_table: Tensor | None = None,
) -> Tensor:
    if block_table is not None:
        refuse("flash_attn.flash_attn_varlen_func", "a paged cache is not covered; gather the keys and values first")
    pieces = zip(_sequences(q, cu_seqlens_q), _sequences(k, cu_seqlens_k), _sequences(v, cu_seqlens_k), strict=True)
    outputs = []
    for n, (queries, keys, values) in enumerate(pieces):
        slopes = alibi_slopes[n] if alibi_slopes is not None and alibi_slopes.ndim == 2 else alibi_slopes
        options = dropout_p, softmax_scale, causal, window_size, softcap, slopes, deterministic, return_attn_probs
        outputs.append(flash_attn_func(queries, keys, values, *options)[0])
    return ops.cat(outputs)


def flash_attn_varlen_kvpacked_func(q: Tensor, kv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    k, v = ops.unbind(kv, 1)
    return flash_attn_varlen_func(q, k, v, *args, **kwargs)


def flash_attn_varlen_qkvpacked_func(
    qkv: Tensor, cu_seqlens: Tensor, max_seqlen: int, *args: Any, **kwargs: Any
) -> Tensor:
    lengths = cu_seqlens, cu_seqlens, max_seqlen, max_seqlen
    return flash_attn_varlen_kvpacked_func(qkv[:, 0], qkv[:, 1:], *lengths, *args, **kwargs)
