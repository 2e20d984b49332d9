"""Multi-head attention as a layer."""

from __future__ import annotations

from typing import Any

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor
from .. import functional as F
from .. import init
from ._shared import new_parameter, store
from .linear import NonDynamicallyQuantizableLinear
from .module import Module

__all__ = ["MultiheadAttention"]


class MultiheadAttention(Module):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(f"embed_dim={embed_dim} and num_heads={num_heads} must both be positive")
        if embed_dim % num_heads:
            raise AssertionError("embed_dim must be divisible by num_heads")
        super().__init__()
        store(self, embed_dim=embed_dim, num_heads=num_heads, head_dim=embed_dim // num_heads, dropout=dropout)
        store(self, batch_first=batch_first, add_zero_attn=add_zero_attn)
        self.kdim, self.vdim = (embed_dim if size is None else size for size in (kdim, vdim))
        self._qkv_same_embed_dim = packed = self.kdim == self.vdim == embed_dim
        factory = {"device": device, "dtype": dtype}
        self.register_parameter("in_proj_weight", new_parameter(3 * embed_dim, embed_dim, **factory, present=packed))
        for letter, size in zip("qkv", (embed_dim, self.kdim, self.vdim)):
            weight = new_parameter(embed_dim, size, **factory, present=not packed)
            self.register_parameter(f"{letter}_proj_weight", weight)
        self.register_parameter("in_proj_bias", new_parameter(3 * embed_dim, **factory, present=bias))
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, **factory)
        self.bias_k, self.bias_v = (new_parameter(1, 1, embed_dim, **factory, present=add_bias_kv) for _ in "kv")
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for weight in (self.in_proj_weight, self.q_proj_weight, self.k_proj_weight, self.v_proj_weight):
            if weight is not None:
                init.xavier_uniform_(weight)
        if self.in_proj_bias is not None:
            init.zeros_(self.in_proj_bias)
            init.zeros_(self.out_proj.bias)
        for extra in (self.bias_k, self.bias_v):
            if extra is not None:
                init.xavier_normal_(extra)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        swap = self.batch_first and query.ndim == 3
        if swap:
            # Inputs that are one tensor, as in self-attention, are transposed once.
            distinct = {id(tensor): tensor for tensor in (query, key, value)}
            time_first = {address: _swapped(tensor) for address, tensor in distinct.items()}
            query, key, value = (time_first[id(tensor)] for tensor in (query, key, value))
        projection = self.out_proj
        separate = (
            {}
            if self._qkv_same_embed_dim
            else {
                "use_separate_proj_weight": True,
                **{name: getattr(self, name) for name in ("q_proj_weight", "k_proj_weight", "v_proj_weight")},
            }
        )
        output, weights = F.multi_head_attention_forward(
            query, key, value, self.embed_dim, self.num_heads, self.in_proj_weight, self.in_proj_bias, self.bias_k,
            self.bias_v, self.add_zero_attn, self.dropout, projection.weight, projection.bias, training=self.training,
            key_padding_mask=key_padding_mask, need_weights=need_weights, attn_mask=attn_mask,
            average_attn_weights=average_attn_weights, is_causal=is_causal, **separate,
        )  # fmt: skip
        return _swapped(output) if swap else output, weights

    def merge_masks(
        self, attn_mask: Tensor | None, key_padding_mask: Tensor | None, query: Tensor
    ) -> tuple[Tensor | None, int | None]:
        """One mask and its kind: 1 is batch by key, and 2 is batch by head by query by key."""
        if attn_mask is None:
            return key_padding_mask, None if key_padding_mask is None else 1
        batch, length, _ = query.shape
        shape = batch, self.num_heads, length, length
        merged = (
            ops.reshape(attn_mask, (batch, -1, length, length))
            if attn_mask.ndim == 3
            else ops.broadcast_to(attn_mask, shape)
        )
        if key_padding_mask is not None:
            merged = ops.add(merged, ops.broadcast_to(ops.reshape(key_padding_mask, (batch, 1, 1, length)), shape))
        return merged, 2


def _swapped(tensor: Tensor) -> Tensor:
    return paddle.transpose(tensor, [1, 0, 2])
