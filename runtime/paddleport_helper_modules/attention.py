"""Attention and transformer layers with torch's parameters. Paddle's keep three projections under other names."""

import copy
import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .layers import Linear


def _additive(mask: Any, dtype: Any) -> Any:
    return mask if mask.dtype != paddle.bool else paddle.zeros_like(mask, dtype).masked_fill(mask, -math.inf)


def _attention_weights(query: Any, key: Any, bias: Any, scale: float | None = None) -> Any:
    """A query that may see no key gets zeros."""
    scores = paddle.matmul(query, key, transpose_y=True) * (query.shape[-1] ** -0.5 if scale is None else scale)
    if bias is None:
        return F.softmax(scores)
    hidden = bias == -math.inf
    scores = (scores + bias.masked_fill(hidden, 0)).masked_fill(hidden, paddle.finfo(scores.dtype).min)
    return F.softmax(scores).masked_fill(hidden, 0)


def scaled_dot_product_attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """With the heads before the sequence."""
    if enable_gqa:
        key, value = (each.repeat_interleave(query.shape[-3] // each.shape[-3], -3) for each in (key, value))
    mask = query.new_ones([query.shape[-2], key.shape[-2]], dtype="bool").tril() if is_causal else attn_mask
    bias = _additive(~mask, query.dtype) if mask is not None and mask.dtype == paddle.bool else mask
    return F.dropout(_attention_weights(query, key, bias, scale), dropout_p) @ value


class MultiheadAttention(nn.Layer):
    def __init__(
        self, embed_dim: int, num_heads: int, dropout: float = 0.0, bias: bool = True, *, batch_first: bool = False
    ) -> None:
        super().__init__()
        self.embed_dim, self.num_heads, self.dropout, self.batch_first = embed_dim, num_heads, dropout, batch_first
        self.in_proj_weight = nn.Parameter(paddle.empty([3 * embed_dim, embed_dim]))
        self.in_proj_bias = nn.Parameter(paddle.zeros([3 * embed_dim])) if bias else None
        self.out_proj = Linear(embed_dim, embed_dim, bias)
        nn.init.xavier_uniform_(self.in_proj_weight)
        if bias:
            nn.init.zeros_(self.out_proj.bias)

    def forward(
        self,
        query: Any,
        key: Any,
        value: Any,
        key_padding_mask: Any = None,
        need_weights: bool = True,
        attn_mask: Any = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Any, Any]:
        """`is_causal` only says what `attn_mask` is."""
        is_batch, heads = query.ndim == 3, []
        biases = [None] * 3 if self.in_proj_bias is None else self.in_proj_bias.chunk(3)
        for input, weight, bias in zip((query, key, value), self.in_proj_weight.chunk(3), biases):
            rows = input.unsqueeze(0) if not is_batch else input if self.batch_first else input.transpose([1, 0, 2])
            projected = paddle.compat.nn.functional.linear(rows, weight, bias)
            heads.append(projected.reshape([0, 0, self.num_heads, -1]).transpose([0, 2, 1, 3]))
        batch, mask = heads[0].shape[0], None if attn_mask is None else _additive(attn_mask, query.dtype)
        mask = mask.unflatten(0, [batch, -1]) if mask is not None and mask.ndim == 3 else mask
        if key_padding_mask is not None:
            padding = _additive(key_padding_mask, query.dtype).reshape([batch, 1, 1, -1])
            mask = padding if mask is None else mask + padding
        weights = _attention_weights(heads[0], heads[1], mask)
        dropped = F.dropout(weights.flatten(0, 1) if need_weights else weights, self.dropout, training=self.training)
        weights = dropped.reshape(weights.shape)
        joined = (weights @ heads[2]).transpose([0, 2, 1, 3]).flatten(2)
        output = paddle.compat.nn.functional.linear(joined, self.out_proj.weight, self.out_proj.bias)
        output = output[0] if not is_batch else output if self.batch_first else output.transpose([1, 0, 2])
        weights = weights.mean(1) if average_attn_weights else weights
        return output, (weights if is_batch else weights[0]) if need_weights else None


class _TransformerLayer(nn.Layer):
    attentions: tuple[str, ...] = ()

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Any = "relu",
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
    ) -> None:
        super().__init__()
        for name in self.attentions:
            self.add_sublayer(name, MultiheadAttention(d_model, nhead, dropout, bias, batch_first=batch_first))
        self.linear1, self.dropout = Linear(d_model, dim_feedforward, bias), nn.Dropout(dropout)
        self.linear2, self.norm_first = Linear(dim_feedforward, d_model, bias), norm_first
        for number in range(1, len(self.attentions) + 2):
            self.add_sublayer(f"norm{number}", nn.LayerNorm(d_model, layer_norm_eps, bias=bias))
        for number in range(1, len(self.attentions) + 2):
            self.add_sublayer(f"dropout{number}", nn.Dropout(dropout))
        self.activation = getattr(F, activation) if isinstance(activation, str) else activation

    def _run(self, x: Any, *attentions: Any) -> Any:
        blocks = (*attentions, lambda y: self.linear2(self.dropout(self.activation(self.linear1(y)))))
        for number, block in enumerate(blocks, 1):
            norm, dropout = getattr(self, f"norm{number}"), getattr(self, f"dropout{number}")
            x = x + dropout(block(norm(x))) if self.norm_first else norm(x + dropout(block(x)))
        return x


class TransformerEncoderLayer(_TransformerLayer):
    attentions = ("self_attn",)

    def forward(self, src: Any, src_mask: Any = None, src_key_padding_mask: Any = None, is_causal: bool = False) -> Any:
        return self._run(src, lambda x: self.self_attn(x, x, x, src_key_padding_mask, False, src_mask)[0])


class TransformerDecoderLayer(_TransformerLayer):
    attentions = ("self_attn", "multihead_attn")

    def forward(
        self,
        tgt: Any,
        memory: Any,
        tgt_mask: Any = None,
        memory_mask: Any = None,
        tgt_key_padding_mask: Any = None,
        memory_key_padding_mask: Any = None,
        tgt_is_causal: bool | None = False,
        memory_is_causal: bool = False,
    ) -> Any:
        return self._run(
            tgt,
            lambda x: self.self_attn(x, x, x, tgt_key_padding_mask, False, tgt_mask)[0],
            lambda x: self.multihead_attn(x, memory, memory, memory_key_padding_mask, False, memory_mask)[0],
        )


class TransformerEncoder(nn.Layer):
    # In inference torch may skip the padding, which then comes out as zeros.
    skips_padding = True

    def __init__(
        self, encoder_layer: Any, num_layers: int, norm: Any = None, enable_nested_tensor: bool = True
    ) -> None:
        super().__init__()
        self.layers = nn.LayerList([copy.deepcopy(encoder_layer) for _ in range(num_layers)])
        self.num_layers, self.norm, self.enable_nested_tensor = num_layers, norm, enable_nested_tensor

    def _may_skip(self, src: Any, kept: Any) -> bool:
        first = self.layers[0]
        if first.training or not (self.skips_padding and self.enable_nested_tensor and src.ndim == 3):
            return False
        if not isinstance(first, TransformerEncoderLayer) or first.norm_first or first.linear1.bias is None:
            return False
        is_usual = first.activation in (F.relu, F.gelu) or isinstance(first.activation, (nn.ReLU, nn.GELU))
        is_tracked = paddle.is_grad_enabled() and not all(each.stop_gradient for each in (src, *first.parameters()))
        is_fit = is_usual and first.self_attn.batch_first and first.self_attn.num_heads % 2 == 0 and not is_tracked
        return bool(is_fit and not (kept[:, 1:] & ~kept[:, :-1]).any())

    def forward(self, src: Any, mask: Any = None, src_key_padding_mask: Any = None, is_causal: Any = None) -> Any:
        output = src
        for layer in self.layers:
            output = layer(output, src_mask=mask, src_key_padding_mask=src_key_padding_mask)
        if mask is None and src_key_padding_mask is not None:
            kept = src_key_padding_mask.logical_not()
            output = output.masked_fill(~kept.unsqueeze(-1), 0) if self._may_skip(src, kept) else output
        return output if self.norm is None else self.norm(output)


class TransformerDecoder(nn.Layer):
    def __init__(self, decoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        super().__init__()
        self.layers = nn.LayerList([copy.deepcopy(decoder_layer) for _ in range(num_layers)])
        self.num_layers, self.norm = num_layers, norm

    def forward(self, tgt: Any, memory: Any, *masks: Any, **named_masks: Any) -> Any:
        for layer in self.layers:
            tgt = layer(tgt, memory, *masks, **named_masks)
        return tgt if self.norm is None else self.norm(tgt)


def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Any:
    return paddle.full([sz, sz], -math.inf, dtype or paddle.get_default_dtype(), device=device).triu(1)


class Transformer(nn.Layer):
    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Any:
        return generate_square_subsequent_mask(sz, device, dtype)

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Any = "relu",
        *,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
    ) -> None:
        super().__init__()
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first
        settings = d_model, nhead, dim_feedforward, dropout, activation, layer_norm_eps, batch_first, norm_first
        norms = [nn.LayerNorm(d_model, layer_norm_eps) for _ in range(2)]
        self.encoder = TransformerEncoder(TransformerEncoderLayer(*settings), num_encoder_layers, norms[0])
        self.decoder = TransformerDecoder(TransformerDecoderLayer(*settings), num_decoder_layers, norms[1])
        for matrix in (each for each in self.parameters() if each.ndim > 1):
            nn.init.xavier_uniform_(matrix)

    def forward(
        self,
        src: Any,
        tgt: Any,
        src_mask: Any = None,
        tgt_mask: Any = None,
        memory_mask: Any = None,
        src_key_padding_mask: Any = None,
        tgt_key_padding_mask: Any = None,
        memory_key_padding_mask: Any = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        """The last three only say what the masks are."""
        memory = self.encoder(src, mask=src_mask, src_key_padding_mask=src_key_padding_mask)
        masks = {"tgt_mask": tgt_mask, "memory_mask": memory_mask, "tgt_key_padding_mask": tgt_key_padding_mask}
        return self.decoder(tgt, memory, **masks, memory_key_padding_mask=memory_key_padding_mask)
