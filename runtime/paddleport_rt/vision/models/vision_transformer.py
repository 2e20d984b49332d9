"""The Vision Transformer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ..ops._older_keys import OlderKeys
from ..ops.misc import MLP, Layer
from ._api import load_into, publish
from ._utils import initialise, named

__all__ = ["Encoder", "EncoderBlock", "MLPBlock", "VisionTransformer"]

_NORM = partial(nn.LayerNorm, eps=1e-6)
# Layers, heads, width, the MLP's width, and the patch sizes.
_SIZES = {"b": (12, 12, 768, 3072, (16, 32)), "l": (24, 16, 1024, 4096, (16, 32)), "h": (32, 16, 1280, 5120, (14,))}


class MLPBlock(OlderKeys, MLP):
    def __init__(self, in_dim: int, mlp_dim: int, dropout: float) -> None:
        super().__init__(in_dim, [mlp_dim, in_dim], activation_layer=nn.GELU, dropout=dropout)
        for linear in (self[0], self[3]):
            nn.init.xavier_uniform_(linear.weight)
            nn.init.normal_(linear.bias, std=1e-6)

    def _renamed_layers(self) -> dict[str, str]:
        return {"linear_1": "0", "linear_2": "3"}


class EncoderBlock(nn.Module):
    def __init__(
        self,
        num_heads: int,
        hidden_dim: int,
        mlp_dim: int,
        dropout: float,
        attention_dropout: float,
        norm_layer: Layer = _NORM,
    ) -> None:
        super().__init__()
        self.num_heads, self.ln_1 = num_heads, norm_layer(hidden_dim)
        self.self_attention = nn.MultiheadAttention(hidden_dim, num_heads, attention_dropout, batch_first=True)
        self.dropout, self.ln_2 = nn.Dropout(dropout), norm_layer(hidden_dim)
        self.mlp = MLPBlock(hidden_dim, mlp_dim, dropout)

    def forward(self, input: Tensor) -> Tensor:
        x = self.ln_1(input)
        x = input + self.dropout(self.self_attention(x, x, x, need_weights=False)[0])
        return x + self.mlp(self.ln_2(x))


class Encoder(nn.Module):
    def __init__(
        self,
        seq_length: int,
        num_layers: int,
        num_heads: int,
        hidden_dim: int,
        mlp_dim: int,
        dropout: float,
        attention_dropout: float,
        norm_layer: Layer = _NORM,
    ) -> None:
        super().__init__()
        self.pos_embedding = nn.Parameter(nn.init.normal_(ops.empty(1, seq_length, hidden_dim), std=0.02))
        self.dropout = nn.Dropout(dropout)
        block = partial(EncoderBlock, num_heads, hidden_dim, mlp_dim, dropout, attention_dropout, norm_layer)
        self.layers = named(**{f"encoder_layer_{n}": block() for n in range(num_layers)})
        self.ln = norm_layer(hidden_dim)

    def forward(self, input: Tensor) -> Tensor:
        return self.ln(self.layers(self.dropout(input + self.pos_embedding)))


class VisionTransformer(nn.Module):
    def __init__(
        self,
        image_size: int,
        patch_size: int,
        num_layers: int,
        num_heads: int,
        hidden_dim: int,
        mlp_dim: int,
        dropout: float = 0.0,
        attention_dropout: float = 0.0,
        num_classes: int = 1000,
        representation_size: int | None = None,
        norm_layer: Layer = _NORM,
    ) -> None:
        super().__init__()
        if image_size % patch_size:
            raise AssertionError("Input shape indivisible by patch size!")
        self.image_size, self.patch_size, self.hidden_dim, self.mlp_dim = image_size, patch_size, hidden_dim, mlp_dim
        self.dropout, self.attention_dropout, self.norm_layer = dropout, attention_dropout, norm_layer
        self.num_classes, self.representation_size = num_classes, representation_size
        self.seq_length = (image_size // patch_size) ** 2 + 1
        self.conv_proj = nn.Conv2d(3, hidden_dim, patch_size, patch_size)
        self.class_token = nn.Parameter(ops.zeros(1, 1, hidden_dim))
        sizes = self.seq_length, num_layers, num_heads, hidden_dim, mlp_dim
        self.encoder = Encoder(*sizes, dropout, attention_dropout, norm_layer)
        hidden = (
            {"pre_logits": nn.Linear(hidden_dim, representation_size), "act": nn.Tanh()} if representation_size else {}
        )
        self.heads = named(**hidden, head=nn.Linear(representation_size or hidden_dim, num_classes))
        initialise(self.conv_proj, partial(nn.init.trunc_normal_, std=(3 * patch_size**2) ** -0.5))
        if hidden:
            initialise(self.heads.pre_logits, linear=partial(nn.init.trunc_normal_, std=hidden_dim**-0.5))
        initialise(self.heads.head, linear=nn.init.zeros_)

    def _process_input(self, x: Tensor) -> Tensor:
        if list(x.shape[2:]) != [self.image_size] * 2:
            raise AssertionError(f"Wrong image size! Expected {self.image_size} but got {tuple(x.shape[2:])}!")
        return ops.permute(ops.flatten(self.conv_proj(x), 2), (0, 2, 1))

    def forward(self, x: Tensor) -> Tensor:
        patches = self._process_input(x)
        token = self.class_token + ops.zeros_like(patches[:, :1])
        return self.heads(self.encoder(ops.cat([token, patches], 1))[:, 0])


def _vit(patch: int, sizes: Sequence[Any], image_size: int = 224, **options: Any) -> VisionTransformer:
    return VisionTransformer(image_size, patch, *sizes, **options)


def _load(make: Any, state: dict[str, Any], options: dict[str, Any]) -> VisionTransformer:
    """Some weights were trained on larger images."""
    side = math.isqrt(state["encoder.pos_embedding"].shape[1] - 1) * state["conv_proj.weight"].shape[-1]
    return load_into(make, state, {"image_size": side, **options})


__all__ += publish(
    globals(),
    {
        f"vit_{name}_{patch}": partial(_vit, patch, sizes)
        for name, (*sizes, patches) in _SIZES.items()
        for patch in patches
    },
    _load,
)
