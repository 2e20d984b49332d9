"""Scaled dot-product and multi-head attention."""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core.autocast import autocasts
from ..._core.dims import empty_result, is_empty, is_open
from ..._core.dtypes import BOOL, FLOATING, DType, Tensor, cast, kind
from ..._core.places import on_place_of_inputs
from ..._core.promotion import check_same_dtype
from ..._core.registry import operation
from ..._core.second_order import fused_kernel
from ..._core.values import is_readable
from ..._cpu import attention
from ..._cpu.products import matmul
from ..._ops.reductions.softmax import softmax_gradient
from ..._ops.reductions.sums import mean
from ._fused_attention import fused_attention
from ._shared import HALVES, check_floating, fill_where, flatten, widened
from .activation import softmax
from .dropouts import dropout
from .linear_maps import linear
from .padding import pad

_MASKED_WEIGHT = math.exp(-63.9)


def _additive_mask(barred: Tensor, dtype: DType) -> Tensor:
    """A bool mask as 0 and -inf. It is built in float32, since Paddle's `where` has no half precision on the CPU."""
    return cast(fill_where(barred, -math.inf, paddle.zeros([], paddle.float32)), dtype)


def _product(first: Tensor, second: Tensor, transposed: bool) -> Tensor:
    if first.ndim != second.ndim:  # Paddle's gradient cannot broadcast the number of dimensions
        rank = max(first.ndim, second.ndim)
        first, second = (paddle.reshape(each, [1] * (rank - each.ndim) + list(each.shape)) for each in (first, second))
    return matmul(first, second, False, transposed)


def _masked_softmax(scores: Tensor) -> Tensor:
    """Paddle's kernel gives a masked score a weight of about exp(-64), which is set to zero here."""
    found: list[Tensor] = []

    def kernel(x: Tensor) -> Tensor:
        weights = _C_ops.thresholded_relu(_C_ops.softmax(x, -1), _MASKED_WEIGHT, 0.0)
        found[:] = [weights.detach()]
        return weights

    def formula(grad: Tensor, x: Tensor) -> Tensor:
        weights = softmax(x, -1)
        return weights * (grad - paddle.sum(grad * weights, -1, keepdim=True))

    def grad_kernel(grad: Tensor, x: Tensor) -> Tensor:
        if not found:  # a second pass through a retained graph
            kernel(x)
        return _C_ops.softmax_grad(found.pop(), grad, -1)

    return fused_kernel(kernel, formula, scores, grad_kernel=grad_kernel)


def _weights(query: Tensor, key: Tensor, bias: Tensor | None, scale: float | None, dropout_p: float) -> Tensor:
    scores = _product(query * (query.shape[-1] ** -0.5 if scale is None else float(scale)), key, True)
    if bias is None:
        return dropout(softmax(scores, -1), dropout_p)
    masked = _C_ops.add(scores, bias)
    if masked.shape != scores.shape and paddle.in_dynamic_mode():
        raise RuntimeError(f"a mask of size {list(bias.shape)} does not broadcast to scores of {list(scores.shape)}")
    return dropout(_masked_softmax(masked), dropout_p)


def _causal_bias(query: Tensor, key: Tensor, dtype: DType) -> Tensor:
    return paddle.triu(paddle.full([query.shape[-2], key.shape[-2]], -math.inf, dtype), 1)


def _in_blocks(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, is_causal: bool, scale: float) -> Tensor:
    def formula(grad: Tensor, q: Tensor, k: Tensor, v: Tensor, added: Tensor | None) -> list[Tensor | None]:
        weights = _weights(q, k, _causal_bias(q, k, q.dtype) if is_causal else added, scale, 0.0)
        to_scores = softmax_gradient(weights, matmul(grad, v, False, True), weights.ndim - 1) * scale
        return [matmul(to_scores, k), matmul(to_scores, q, True), matmul(weights, grad, True), None]

    blocks = attention.Attention(is_causal, scale)
    return fused_kernel(
        blocks.forward, formula, query, key, value, bias, grad_kernel=blocks.backward, reads=(True,) * 4
    )


def _shared_heads(tensor: Tensor, heads: int) -> Tensor:
    if heads % tensor.shape[-3]:
        raise RuntimeError("the query's heads are not a multiple of the key's and the value's")
    if heads == tensor.shape[-3]:
        return tensor
    copies = [-1] * (tensor.ndim - 2) + [heads // tensor.shape[-3], -1, -1]
    return flatten(paddle.expand(paddle.unsqueeze(tensor, -3), copies), -4, -3)


@operation
@autocasts
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    check_floating(query, "scaled_dot_product_attention")
    check_same_dtype("key", query, key)
    check_same_dtype("value", query, value)
    if (
        min(query.ndim, key.ndim, value.ndim) < 2
        or query.shape[-1] != key.shape[-1]
        or key.shape[-2] != value.shape[-2]
    ):
        raise RuntimeError(f"query {query.shape}, key {key.shape} and value {value.shape} do not fit together")
    if enable_gqa:
        key, value = _shared_heads(key, query.shape[-3]), _shared_heads(value, query.shape[-3])
    if is_empty(query) or is_empty(value):
        return empty_result([*query.shape[:-1], value.shape[-1]], query.dtype, query, key, value)
    bias = blind = None
    wide = paddle.float32 if query.dtype in HALVES else query.dtype
    if attn_mask is not None:
        if kind(attn_mask.dtype) == BOOL:
            attn_mask = _additive_mask(~attn_mask, wide)
        elif attn_mask.dtype not in (query.dtype, paddle.float32):
            raise RuntimeError(f"Expected attn_mask dtype to be bool, float or {query.dtype}, got {attn_mask.dtype}")
        bias = _causal_bias(query, key, wide) + cast(attn_mask, wide) if is_causal else cast(attn_mask, wide)
        # A query that may see no key gives zeros, not NaN.
        blind, is_causal = paddle.all(bias == -math.inf, -1, keepdim=True), False
        if is_readable(blind) and not blind.any():
            blind = None
        else:
            bias = fill_where(blind, 0.0, bias)
    output = fused_attention(query, key, value, bias, dropout_p, is_causal, scale)
    if output is None:
        operands = widened(query), widened(key), widened(value)
        if not dropout_p and attention.suits(*operands, bias):
            output = _in_blocks(*operands, bias, is_causal, query.shape[-1] ** -0.5 if scale is None else float(scale))
        else:
            bias = _causal_bias(query, key, wide) if is_causal else bias
            output = _product(_weights(*operands[:2], bias, scale, dropout_p), operands[2], False)
    return cast(output if blind is None else fill_where(blind, 0.0, output), query.dtype)


def additive_mask(mask: Tensor, dtype: DType, name: str) -> Tensor:
    if kind(mask.dtype) not in (BOOL, FLOATING):
        raise AssertionError(f"{name} must be bool or floating")
    return _additive_mask(mask, dtype) if kind(mask.dtype) == BOOL else cast(mask, dtype)


def _joined_masks(
    attn_mask: Tensor | None, key_padding_mask: Tensor | None, scores: list[int], dtype: DType
) -> Tensor | None:
    """What is added to scores of that shape: batch, heads, queries, keys."""
    batch, heads, queries, keys = scores
    checked, bias = not is_open(*scores), None
    if attn_mask is not None:
        expected = [queries, keys] if attn_mask.ndim == 2 else [batch * heads, queries, keys]
        if attn_mask.shape != expected and checked:
            raise RuntimeError(f"The shape of the attn_mask is {list(attn_mask.shape)}, but should be {expected}.")
        bias = additive_mask(attn_mask, dtype, "attn_mask")
        if bias.ndim == 3:
            bias = paddle.reshape(bias, [-1, heads, queries, keys])
    if key_padding_mask is not None:
        if key_padding_mask.shape != [batch, keys] and checked:
            raise AssertionError(f"expecting key_padding_mask shape of {[batch, keys]}, got {key_padding_mask.shape}")
        padding = paddle.unsqueeze(additive_mask(key_padding_mask, dtype, "key_padding_mask"), [1, 2])
        bias = padding if bias is None else bias + padding
    return bias


def _by_head(projected: Tensor, heads: int) -> Tensor:
    """From length, batch, features to batch, heads, length, features of a head."""
    return _C_ops.transpose(_C_ops.reshape(projected, [0, 0, heads, projected.shape[2] // heads]), [1, 2, 0, 3])


def _keys_or_values(projected: Tensor, heads: int, extra: Tensor | None, static: Tensor | None, zero: bool) -> Tensor:
    if extra is not None:
        if static is not None:
            raise AssertionError("bias cannot be added to a static key or value.")
        wide = widened(projected)
        row = paddle.expand(cast(extra, wide.dtype), [1, *projected.shape[1:]])
        projected = cast(paddle.concat([wide, row]), projected.dtype)
    found = _by_head(projected, heads) if static is None else paddle.reshape(static, [-1, heads, *static.shape[1:]])
    return pad(found, (0, 0, 0, 1)) if zero else found


@autocasts
def _attend_with_weights(
    query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, dropout_p: float
) -> tuple[Tensor, Tensor]:
    weights = _weights(widened(query), widened(key), None if bias is None else widened(bias), None, 0.0)
    if dropout_p:  # torch draws with the batch and the heads in one dimension, and in the query's dtype
        dropped = dropout(cast(paddle.flatten(weights, 0, 1), query.dtype), dropout_p)
        weights = widened(paddle.reshape(dropped, paddle.shape(weights) if is_open(*weights.shape) else weights.shape))
    return cast(_C_ops.matmul(weights, widened(value), False, False), query.dtype), cast(weights, query.dtype)


@on_place_of_inputs
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    if query.ndim not in (2, 3) or key.ndim != query.ndim or key.shape[:-1] != value.shape[:-1]:
        raise AssertionError(f"query {query.shape}, key {key.shape} and value {value.shape} do not fit together")
    if query.shape[-1] != embed_dim_to_check or embed_dim_to_check % num_heads:
        raise AssertionError(f"was expecting {embed_dim_to_check} features in {num_heads} heads, got {query.shape[-1]}")
    if is_causal and attn_mask is None:
        raise RuntimeError("Need attn_mask if specifying the is_causal hint.")
    unbatched = query.ndim == 2
    if unbatched:
        query, key, value = (paddle.unsqueeze(each, 1) for each in (query, key, value))
        key_padding_mask = None if key_padding_mask is None else paddle.unsqueeze(key_padding_mask, 0)
    if query.shape[1] != key.shape[1]:
        raise RuntimeError(f"query has a batch of {query.shape[1]}, but key has one of {key.shape[1]}")

    separate = (q_proj_weight, k_proj_weight, v_proj_weight)
    matrices = separate if use_separate_proj_weight else paddle.split(in_proj_weight, 3)
    offsets = [None] * 3 if in_proj_bias is None else paddle.split(in_proj_bias, 3)
    query, key, value = map(linear, (query, key, value), matrices, offsets)

    scores = [query.shape[1], num_heads, query.shape[0], key.shape[0] if static_k is None else static_k.shape[1]]
    added_keys = (bias_k is not None) + bool(add_zero_attn)
    is_causal = is_causal and key_padding_mask is None and not need_weights  # then the hint replaces the mask
    bias = None if is_causal else _joined_masks(attn_mask, key_padding_mask, scores, query.dtype)
    if bias is not None and added_keys:
        bias = pad(bias, (0, added_keys))

    weights = None
    if is_empty(query) or (is_empty(key) and not added_keys):
        joined = empty_result(query.shape, query.dtype, query, key, value)
        weights = paddle.zeros([*scores[:3], scores[3] + added_keys], query.dtype) if need_weights else None
    else:
        key = _keys_or_values(key, num_heads, bias_k, static_k, add_zero_attn)
        value = _keys_or_values(value, num_heads, bias_v, static_v, add_zero_attn)
        arguments = (_by_head(query, num_heads), key, value, bias, dropout_p if training else 0.0)
        if need_weights:
            attended, weights = _attend_with_weights(*arguments)
        else:
            attended = scaled_dot_product_attention(*arguments, is_causal)
        joined = _C_ops.reshape(_C_ops.transpose(attended, [2, 0, 1, 3]), [0, 0, embed_dim_to_check])

    output = linear(joined, out_proj_weight, out_proj_bias)
    if weights is not None and average_attn_weights:
        weights = mean(weights, 1)
    if unbatched:
        return paddle.squeeze(output, 1), None if weights is None else paddle.squeeze(weights, 0)
    return output, weights
