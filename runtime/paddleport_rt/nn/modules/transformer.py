"""The Transformer and its parts."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import Any

import paddle

from ... import _functions as ops
from ..._core.autocast import state as autocast_state
from ..._core.dtypes import FLOATING, Tensor, kind
from ...backends.mha import get_fastpath_enabled
from .. import functional as F
from .. import init
from ..functional.attention import additive_mask
from ._attention import MultiheadAttention
from ._shared import store
from .activation import GELU, ReLU
from .container import ModuleList
from .dropout import Dropout
from .linear import Linear
from .module import Module
from .normalization import LayerNorm

__all__ = [
    "Transformer", "TransformerDecoder", "TransformerDecoderLayer", "TransformerEncoder", "TransformerEncoderLayer",
    "_get_activation_fn", "_get_clones",
]  # fmt: skip


Mask = Any  # a Tensor or None
Activation = str | Callable[..., Any]


def _get_clones(module: Module, N: int) -> ModuleList:
    return ModuleList(copy.deepcopy(module) for _ in range(N))


def _get_activation_fn(activation: str) -> Callable[[Tensor], Tensor]:
    if activation not in ("relu", "gelu"):
        raise RuntimeError(f"activation should be relu/gelu, not {activation}")
    return getattr(F, activation)


def _additive(mask: Mask, dtype: Any) -> Mask:
    """Layers, the user's own among them, get their masks as numbers to add to the scores."""
    return mask if mask is None or kind(mask.dtype) == FLOATING else additive_mask(mask, dtype, "mask")


def _causal_hint(layer: Module, mask: Mask, is_causal: bool | None) -> bool:
    """torch's layers give the same result with or without `is_causal`, so only custom layers have the mask read."""
    if is_causal is not None or mask is None or type(layer) in (TransformerEncoderLayer, TransformerDecoderLayer):
        return bool(is_causal)
    return ops.equal(mask, Transformer.generate_square_subsequent_mask(mask.shape[-2], dtype=mask.dtype))


class _TransformerLayer(Module):
    """Residual blocks: one for each attention, then a feed-forward one."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Activation = F.relu,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        common = {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions:
            setattr(self, name, MultiheadAttention(d_model, nhead, dropout, batch_first=batch_first, **common))
        self.linear1 = Linear(d_model, dim_feedforward, **common)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **common)
        self.norm_first = norm_first
        blocks = range(1, len(self._attentions) + 2)
        store(self, **{f"norm{block}": LayerNorm(d_model, layer_norm_eps, **common) for block in blocks})
        store(self, **{f"dropout{block}": Dropout(dropout) for block in blocks})
        self.activation = function = _get_activation_fn(activation) if isinstance(activation, str) else activation
        is_relu, is_gelu = (
            function is f or isinstance(function, layer) for f, layer in ((F.relu, ReLU), (F.gelu, GELU))
        )
        self.activation_relu_or_gelu = is_relu + 2 * is_gelu

    def _with_residual(
        self, x: Tensor, norm: Module, block: Callable[..., Tensor], *args: Any, **kwargs: Any
    ) -> Tensor:
        return x + block(norm(x), *args, **kwargs) if self.norm_first else norm(x + block(x, *args, **kwargs))

    def _sa_block(self, x: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False) -> Tensor:
        masks = {"attn_mask": attn_mask, "key_padding_mask": key_padding_mask, "is_causal": is_causal}
        return self.dropout1(self.self_attn(x, x, x, need_weights=False, **masks)[0])

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class TransformerEncoderLayer(_TransformerLayer):
    _attentions = ("self_attn",)

    def forward(
        self, src: Tensor, src_mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool = False
    ) -> Tensor:
        masks = _additive(src_mask, src.dtype), _additive(src_key_padding_mask, src.dtype)
        x = self._with_residual(src, self.norm1, self._sa_block, *masks, is_causal=is_causal)
        return self._with_residual(x, self.norm2, self._ff_block)

    def _ff_block(self, x: Tensor) -> Tensor:
        return self.dropout2(self._feed_forward(x))


class TransformerDecoderLayer(_TransformerLayer):
    _attentions = ("self_attn", "multihead_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Tensor:
        x = self._with_residual(tgt, self.norm1, self._sa_block, tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        x = self._with_residual(
            x, self.norm2, self._mha_block, memory, memory_mask, memory_key_padding_mask, memory_is_causal
        )
        return self._with_residual(x, self.norm3, self._ff_block)

    def _mha_block(
        self, x: Tensor, mem: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False
    ) -> Tensor:
        masks = {"attn_mask": attn_mask, "key_padding_mask": key_padding_mask, "is_causal": is_causal}
        return self.dropout2(self.multihead_attn(x, mem, mem, need_weights=False, **masks)[0])

    def _ff_block(self, x: Tensor) -> Tensor:
        return self.dropout3(self._feed_forward(x))


def _can_skip_padding(layer: Any) -> bool:
    if not isinstance(layer, TransformerEncoderLayer) or layer.norm_first or not layer.activation_relu_or_gelu:
        return False
    attention = layer.self_attn
    packed = attention._qkv_same_embed_dim and attention.in_proj_bias is not None
    return attention.batch_first and packed and attention.num_heads % 2 == 0 and layer.norm1.eps == layer.norm2.eps


class TransformerEncoder(Module):
    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        store(self, layers=_get_clones(encoder_layer, num_layers), num_layers=num_layers, norm=norm)
        store(self, enable_nested_tensor=enable_nested_tensor, mask_check=mask_check)
        self.use_nested_tensor = enable_nested_tensor and _can_skip_padding(encoder_layer)

    def forward(
        self, src: Tensor, mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool | None = None
    ) -> Tensor:
        mask, padding = _additive(mask, src.dtype), _additive(src_key_padding_mask, src.dtype)
        is_causal = _causal_hint(self.layers[0], mask, is_causal)
        output = src
        for layer in self.layers:
            output = layer(output, src_mask=mask, is_causal=is_causal, src_key_padding_mask=padding)
        if mask is None and padding is not None and self._skips_padding(src):
            padded = padding != 0
            if self.mask_check:  # only when all padding comes at the end
                padded = padded & ~paddle.any(padded[:, :-1] & ~padded[:, 1:])
            output = ops.masked_fill(output, paddle.unsqueeze(padded, -1), 0.0)
        return output if self.norm is None else self.norm(output)

    def _skips_padding(self, src: Tensor) -> bool:
        """In inference torch leaves padded positions out, and they come back as zeros."""
        first = self.layers[0]
        allowed = self.use_nested_tensor and get_fastpath_enabled() and "cuda" not in autocast_state.enabled
        if not allowed or first.training or src.ndim != 3:
            return False
        return not paddle.is_grad_enabled() or all(tensor.stop_gradient for tensor in (src, *first.parameters()))


class TransformerDecoder(Module):
    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        store(self, layers=_get_clones(decoder_layer, num_layers), num_layers=num_layers, norm=norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        tgt_is_causal = _causal_hint(self.layers[0], tgt_mask, tgt_is_causal)
        for layer in self.layers:
            tgt = layer(
                tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask, tgt_key_padding_mask=tgt_key_padding_mask,
                memory_key_padding_mask=memory_key_padding_mask, tgt_is_causal=tgt_is_causal,
                memory_is_causal=memory_is_causal,
            )  # fmt: skip
        return tgt if self.norm is None else self.norm(tgt)


class Transformer(Module):
    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Activation = F.relu,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()

        def stack(stack_type: Any, layer_type: Any, depth: int) -> Any:
            sizes = d_model, nhead, dim_feedforward
            layer = layer_type(
                *sizes, dropout, activation, layer_norm_eps, batch_first, norm_first, bias, device, dtype
            )
            return stack_type(layer, depth, LayerNorm(d_model, layer_norm_eps, bias=bias, device=device, dtype=dtype))

        if custom_encoder is None:
            custom_encoder = stack(TransformerEncoder, TransformerEncoderLayer, num_encoder_layers)
        if custom_decoder is None:
            custom_decoder = stack(TransformerDecoder, TransformerDecoderLayer, num_decoder_layers)
        store(
            self, encoder=custom_encoder, decoder=custom_decoder, d_model=d_model, nhead=nhead, batch_first=batch_first
        )
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for parameter in self.parameters():
            if parameter.ndim > 1:
                init.xavier_uniform_(parameter)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Mask = None,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        src_key_padding_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        batch = 0 if self.batch_first else 1
        if src.ndim == 3 and src.shape[batch] != tgt.shape[batch]:
            raise RuntimeError("src and tgt differ in batch size")
        if src.shape[-1] != self.d_model or tgt.shape[-1] != self.d_model:
            raise RuntimeError("src and tgt both need d_model features")
        memory = self.encoder(src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal)
        return self.decoder(
            tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask, tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask, tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )  # fmt: skip

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Tensor:
        return ops.triu(ops.full((sz, sz), -math.inf, dtype=dtype, device=device), diagonal=1)
