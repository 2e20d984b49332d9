"""Paddle's fused attention kernels, which never hold the whole matrix of scores. Only accelerators have them."""

from __future__ import annotations

import math

import numpy as np
import paddle
from paddle.nn.functional import sdpa

from ..._core import random
from ..._core.dtypes import DType, Tensor, cast
from ..._core.kernel_traits import kernel_trait
from ..._core.places import current_place
from ..._core.second_order import is_recording
from ..._core.values import is_on_card
from ...backends import cuda

_SWAP = [0, 2, 1, 3]  # Paddle has the length before the heads


def _kernel_name(query: Tensor, key: Tensor, bias: Tensor | None, dropout_p: float, is_causal: bool) -> str:
    """Paddle's choice. Its "math" builds the matrix too, and in half precision."""
    shapes = [[each.shape[dim] for dim in _SWAP] for each in (query, key, key)]
    mask = None if bias is None else bias.shape
    call = sdpa.SDPParams(*shapes, mask, dropout_p, is_causal, None, True, (query.dtype,) * 3, (query.place,) * 3)
    if not sdpa._config:
        sdpa.init_config()
    return str(sdpa.select_sdp_for_sdpa(call))


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, dropout_p: float, causal: bool) -> Tensor:
    if bias is not None:  # each kernel broadcasts a mask over the heads at most
        heads = bias.shape[-3] if bias.ndim > 2 else 1
        bias = paddle.expand(cast(bias, query.dtype), [query.shape[0], heads, query.shape[2], key.shape[2]])
    operands = (paddle.transpose(each, _SWAP) for each in (query, key, value))
    return paddle.transpose(sdpa.scaled_dot_product_attention(*operands, bias, dropout_p, causal), _SWAP)


@kernel_trait
def _is_right(kernel: str, dtype: DType, features: int, is_masked: bool, is_causal: bool) -> bool:
    """On a sample whose mask bars whole blocks of keys. A kernel that refuses the sample is not used."""
    length = 256
    values = np.random.default_rng(0).integers(-8, 9, (3, 2, 2, length, features)).astype(np.float32) / 8
    later = np.arange(length) - np.arange(length)[:, None]
    barred = np.abs(later) > 16 if is_masked else (later > 0) & is_causal
    weights = np.exp(values[0] @ values[1].swapaxes(2, 3) / math.sqrt(features)) * ~barred
    expected = weights / weights.sum(-1, keepdims=True) @ values[2]
    query, key, value, bias = (
        cast(paddle.to_tensor(each, place=current_place()), dtype)
        for each in (*values, np.where(barred, -np.inf, 0).astype(np.float32))
    )
    try:
        found = cast(_attend(query, key, value, bias if is_masked else None, 0.0, is_causal), paddle.float32).numpy()
    except (RuntimeError, ValueError, OSError):
        return False
    return bool(np.abs(found - expected).max() < 0.02)  # five roundings of bfloat16


def fused_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    bias: Tensor | None,
    dropout_p: float,
    is_causal: bool,
    scale: float | None,
) -> Tensor | None:
    """None where no kernel serves. As in torch, the result has no second derivative."""
    if not is_on_card(query):
        return None
    if not (cuda.flash_sdp_enabled() or cuda.mem_efficient_sdp_enabled() or cuda.cudnn_sdp_enabled()):
        return None
    if query.ndim != 4 or key.shape != value.shape or key.shape[:-2] != query.shape[:2] or is_recording(bias):
        return None
    if is_causal and (bias is not None or query.shape[2] != key.shape[2]):  # kernels differ on where the diagonal lies
        return None
    if dropout_p == 1 or (dropout_p and random.source is not random.sample):  # a replayed mask cannot enter a kernel
        return None
    features, kernel = query.shape[3], _kernel_name(query, key, bias, dropout_p, is_causal)
    if kernel == "math" or not _is_right(query, kernel, query.dtype, features, bias is not None, is_causal):
        return None
    if scale is not None and not math.isclose(factor := scale * math.sqrt(features), 1):
        query = query * factor
    return _attend(query, key, value, bias, dropout_p, is_causal)
