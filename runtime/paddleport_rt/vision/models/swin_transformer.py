"""Swin Transformer, versions 1 and 2. Feature maps are (N, H, W, C)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ... import _functions as ops
from ... import method, nn
from ..._core.dtypes import Tensor
from ...nn import functional as F
from ..ops.misc import Layer, Permute
from ..ops.stochastic_depth import StochasticDepth
from ._api import Builder, publish
from ._utils import initialise
from .vision_transformer import MLPBlock

__all__ = [
    "PatchMerging",
    "PatchMergingV2",
    "ShiftedWindowAttention",
    "ShiftedWindowAttentionV2",
    "SwinTransformer",
    "SwinTransformerBlock",
    "SwinTransformerBlockV2",
]

# The first stage's width, the third stage's blocks, and stochastic depth.
_SIZES = {"t": (96, 6, 0.2), "s": (96, 18, 0.3), "b": (128, 18, 0.5)}


def _merged_patches(x: Tensor) -> Tensor:
    """Each 2x2 patch as one position."""
    x = F.pad(x, (0, 0, 0, x.shape[-2] % 2, 0, x.shape[-3] % 2))
    return ops.cat([x[..., row::2, column::2, :] for column in (0, 1) for row in (0, 1)], -1)


class PatchMerging(nn.Module):
    _normalised_width = 4

    def __init__(self, dim: int, norm_layer: Layer = nn.LayerNorm) -> None:
        super().__init__()
        self.dim, self.reduction = dim, nn.Linear(4 * dim, 2 * dim, bias=False)
        self.norm = norm_layer(self._normalised_width * dim)

    def forward(self, x: Tensor) -> Tensor:
        return self.reduction(self.norm(_merged_patches(x)))


class PatchMergingV2(PatchMerging):
    _normalised_width = 2

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(self.reduction(_merged_patches(x)))


def _shift_mask(size: Sequence[int], window: Sequence[int], shift: Sequence[int]) -> Tensor:
    """For each window, the mask that separates positions which only the cyclic shift has made neighbours."""
    wrapped = [(np.arange(side) >= side - step).reshape(-1, span) for side, span, step in zip(size, window, shift)]
    region = (2 * wrapped[0][:, None, :, None] + wrapped[1][None, :, None, :]).reshape(-1, 1, math.prod(window))
    return ops.tensor((region[..., None] != region[..., None, :]).astype(np.float32) * -100)


class ShiftedWindowAttention(nn.Module):
    def __init__(
        self,
        dim: int,
        window_size: Sequence[int],
        shift_size: Sequence[int],
        num_heads: int,
        qkv_bias: bool = True,
        proj_bias: bool = True,
        attention_dropout: float = 0.0,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.window_size, self.shift_size, self.num_heads = window_size, shift_size, num_heads
        self.attention_dropout, self.dropout = attention_dropout, dropout
        self.qkv, self.proj = nn.Linear(dim, 3 * dim, qkv_bias), nn.Linear(dim, dim, proj_bias)
        self._add_positions([2 * span - 1 for span in window_size])
        places = np.indices(window_size).reshape(2, -1)
        rows, columns = places[:, :, None] - places[:, None] + np.reshape(window_size, (2, 1, 1)) - 1
        self.register_buffer("relative_position_index", ops.tensor((rows * (2 * window_size[1] - 1) + columns).ravel()))

    def _add_positions(self, offsets: list[int]) -> None:
        self.relative_position_bias_table = nn.Parameter(ops.zeros(math.prod(offsets), self.num_heads))
        nn.init.trunc_normal_(self.relative_position_bias_table, std=0.02)

    def _bias_by_offset(self) -> Tensor:
        return self.relative_position_bias_table

    def _qkv_bias(self) -> Tensor | None:
        return self.qkv.bias

    def _scores(self, query: Tensor, key: Tensor) -> Tensor:
        return ops.matmul(query * query.shape[-1] ** -0.5, key.mT)

    def get_relative_position_bias(self) -> Tensor:
        count = math.prod(self.window_size)
        bias = ops.index_select(self._bias_by_offset(), 0, self.relative_position_index)
        return ops.reshape(ops.t(bias), (1, -1, count, count))

    def forward(self, x: Tensor) -> Tensor:
        (_, height, width, dim), (rows, columns), heads = x.shape, self.window_size, self.num_heads
        x = F.pad(x, (0, 0, 0, -width % columns, 0, -height % rows))
        size, count = x.shape[1:3], rows * columns
        down, across = size[0] // rows, size[1] // columns
        shift = [step if windows > 1 else 0 for step, windows in zip(self.shift_size, (down, across))]
        x = ops.roll(x, [-step for step in shift], (1, 2)) if any(shift) else x
        x = ops.reshape(ops.transpose(ops.reshape(x, (-1, down, rows, across, columns, dim)), 2, 3), (-1, count, dim))
        qkv = ops.reshape(F.linear(x, self.qkv.weight, self._qkv_bias()), (-1, count, 3, heads, dim // heads))
        query, key, value = ops.unbind(ops.permute(qkv, (2, 0, 3, 1, 4)))
        scores = self._scores(query, key) + self.get_relative_position_bias()
        if any(shift):
            mask = _shift_mask(size, self.window_size, shift).astype(scores.dtype)
            scores = ops.flatten(ops.reshape(scores, (-1, down * across, heads, count, count)) + mask, 0, 1)
        x = ops.matmul(F.dropout(F.softmax(scores, -1), self.attention_dropout, self.training), value)
        x = F.linear(ops.flatten(ops.transpose(x, 1, 2), 2), self.proj.weight, self.proj.bias)
        x = F.dropout(x, self.dropout, self.training)
        x = ops.reshape(ops.transpose(ops.reshape(x, (-1, down, across, rows, columns, dim)), 2, 3), (-1, *size, dim))
        return (ops.roll(x, shift, (1, 2)) if any(shift) else x)[:, :height, :width]


class ShiftedWindowAttentionV2(ShiftedWindowAttention):
    def _add_positions(self, offsets: list[int]) -> None:
        eighths = 16 * np.moveaxis(np.indices(offsets), 0, -1) / np.subtract(offsets, 1) - 8
        self.register_buffer(
            "relative_coords_table", ops.tensor(np.sign(eighths) * np.log2(abs(eighths) + 1) / 3)[None].float()
        )
        self.logit_scale = nn.Parameter(ops.full((self.num_heads, 1, 1), math.log(10)))
        self.cpb_mlp = nn.Sequential(
            nn.Linear(2, 512), nn.ReLU(inplace=True), nn.Linear(512, self.num_heads, bias=False)
        )
        if self.qkv.bias is not None:
            method.copy_(self.qkv.bias.detach(), self._qkv_bias().detach())

    def _bias_by_offset(self) -> Tensor:
        return 16 * ops.sigmoid(ops.reshape(self.cpb_mlp(self.relative_coords_table), (-1, self.num_heads)))

    def _qkv_bias(self) -> Any:
        """The bias of the projection, with zeros for the keys."""
        if self.qkv.bias is None:
            return None
        query, key, value = ops.chunk(self.qkv.bias, 3)
        return ops.cat([query, ops.zeros_like(key), value])

    def _scores(self, query: Tensor, key: Tensor) -> Tensor:
        cosines = ops.matmul(F.normalize(query, dim=-1), F.normalize(key, dim=-1).mT)
        return cosines * ops.exp(ops.clamp(self.logit_scale, max=math.log(100)))


class SwinTransformerBlock(nn.Module):
    _attention: Layer = ShiftedWindowAttention

    def __init__(
        self,
        dim: int,
        num_heads: int,
        window_size: Sequence[int],
        shift_size: Sequence[int],
        mlp_ratio: float = 4.0,
        dropout: float = 0.0,
        attention_dropout: float = 0.0,
        stochastic_depth_prob: float = 0.0,
        norm_layer: Layer = nn.LayerNorm,
        attn_layer: Layer | None = None,
    ) -> None:
        super().__init__()
        self.norm1, attention = norm_layer(dim), attn_layer or self._attention
        self.attn = attention(
            dim, window_size, shift_size, num_heads, attention_dropout=attention_dropout, dropout=dropout
        )
        self.stochastic_depth, self.norm2 = StochasticDepth(stochastic_depth_prob, "row"), norm_layer(dim)
        self.mlp = MLPBlock(dim, int(dim * mlp_ratio), dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.stochastic_depth(self.attn(self.norm1(x)))
        return x + self.stochastic_depth(self.mlp(self.norm2(x)))


class SwinTransformerBlockV2(SwinTransformerBlock):
    _attention = ShiftedWindowAttentionV2

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.stochastic_depth(self.norm1(self.attn(x)))
        return x + self.stochastic_depth(self.norm2(self.mlp(x)))


class SwinTransformer(nn.Module):
    def __init__(
        self,
        patch_size: Sequence[int],
        embed_dim: int,
        depths: Sequence[int],
        num_heads: Sequence[int],
        window_size: Sequence[int],
        mlp_ratio: float = 4.0,
        dropout: float = 0.0,
        attention_dropout: float = 0.0,
        stochastic_depth_prob: float = 0.1,
        num_classes: int = 1000,
        norm_layer: Layer | None = None,
        block: Layer | None = None,
        downsample_layer: Layer = PatchMerging,
    ) -> None:
        super().__init__()
        norm, patch, self.num_classes = norm_layer or nn.LayerNorm, tuple(patch_size), num_classes
        rates: dict[str, Any] = {"mlp_ratio": mlp_ratio, "dropout": dropout, "attention_dropout": attention_dropout}
        make: Layer = partial(block or SwinTransformerBlock, window_size=window_size, norm_layer=norm, **rates)
        drops = iter(np.linspace(0, stochastic_depth_prob, sum(depths)).tolist())
        self.features = nn.Sequential(
            nn.Sequential(nn.Conv2d(3, embed_dim, patch, patch), Permute([0, 2, 3, 1]), norm(embed_dim))
        )
        for stage, (depth, heads) in enumerate(zip(depths, num_heads)):
            dim, shifts = embed_dim << stage, ([span // 2 * (n % 2) for span in window_size] for n in range(depth))
            blocks = (make(dim, heads, shift_size=shift, stochastic_depth_prob=next(drops)) for shift in shifts)
            self.features.append(nn.Sequential(*blocks))
            if stage < len(depths) - 1:
                self.features.append(downsample_layer(dim, norm))
        self.norm, self.permute, self.avgpool = norm(dim), Permute([0, 3, 1, 2]), nn.AdaptiveAvgPool2d(1)
        self.flatten, self.head = nn.Flatten(1), nn.Linear(dim, num_classes)
        initialise(self, linear=partial(nn.init.trunc_normal_, std=0.02))

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.flatten(self.avgpool(self.permute(self.norm(self.features(x))))))


def _swin(width: int, third: int, drop: float, window: int) -> Builder:
    sizes = [4, 4], width, [2, 2, third, 2], [width // 32 << stage for stage in range(4)], [window] * 2
    return partial(SwinTransformer, *sizes, stochastic_depth_prob=drop)


_V2 = {"block": SwinTransformerBlockV2, "downsample_layer": PatchMergingV2}
__all__ += publish(globals(), {f"swin_{name}": _swin(*sizes, 7) for name, sizes in _SIZES.items()})
__all__ += publish(globals(), {f"swin_v2_{name}": partial(_swin(*sizes, 8), **_V2) for name, sizes in _SIZES.items()})
