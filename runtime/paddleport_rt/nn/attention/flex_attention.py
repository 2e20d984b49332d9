"""`torch.nn.attention.flex_attention`, computed on the whole matrix of scores: torch's values without its sparsity."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.moves import moved
from ..._core.places import on_place_of_inputs
from ...autograd.grad_mode import no_grad

__all__ = [
    "AuxOutput",
    "AuxRequest",
    "BlockMask",
    "and_masks",
    "create_block_mask",
    "create_mask",
    "flex_attention",
    "noop_mask",
    "or_masks",
]

Modification = Callable[..., Tensor]


class AuxRequest(NamedTuple):
    lse: bool = False
    max_scores: bool = False


class AuxOutput(NamedTuple):
    lse: Tensor | None = None
    max_scores: Tensor | None = None


def _everywhere(modification: Modification, shape: Sequence[int], *scores: Tensor) -> Tensor:
    """A function written for one position, applied to all at once by giving it indices that broadcast."""
    indices = [ops.arange(size).reshape([-1] + [1] * (3 - dim)) for dim, size in enumerate(shape)]
    values = ops.broadcast_to(modification(*scores, *indices), shape)
    # A function that reduces, or indexes twice, gives other results for broadcast indices. Check it at a few single
    # positions.
    with no_grad():
        for position in ([size - 1 for size in shape], [size // (dim + 1) % size for dim, size in enumerate(shape)]):
            alone = modification(*(each[tuple(position)] for each in scores), *map(ops.tensor, position))
            if not ops.allclose(alone.astype("float32"), values[tuple(position)].astype("float32"), 1e-2, 1e-4, True):
                refuse("flex_attention", "this score_mod or mask_mod is not elementwise in its indices")
    return values


def noop_mask(batch: Tensor, head: Tensor, token_q: Tensor, token_kv: Tensor) -> Tensor:
    return ops.ones((), dtype=paddle.bool)


def _combined(combine: Modification, start: bool, mask_mods: Sequence[Modification]) -> Modification:
    def mask_mod(b: Tensor, h: Tensor, q_idx: Tensor, kv_idx: Tensor) -> Tensor:
        result = ops.tensor(start)
        for each in mask_mods:
            result = combine(result, each(b, h, q_idx, kv_idx))
        return result

    return mask_mod


def and_masks(*mask_mods: Modification) -> Modification:
    return _combined(ops.logical_and, True, mask_mods)


def or_masks(*mask_mods: Modification) -> Modification:
    return _combined(ops.logical_or, False, mask_mods)


def create_mask(
    mod_fn: Modification, B: int | None, H: int | None, Q_LEN: int, KV_LEN: int, device: Any = None
) -> Tensor:
    shape = [B or 1, H or 1, Q_LEN, KV_LEN]
    required = [each for each in inspect.signature(mod_fn).parameters.values() if each.default is each.empty]
    if len(required) == 5:
        return moved(~ops.isneginf(_everywhere(mod_fn, shape, ops.zeros(shape))), device)
    return moved(_everywhere(mod_fn, shape), device)


class BlockMask:
    """Holds the function, which attention applies at every position, and no tables of blocks."""

    def __init__(self, *, shape: tuple[int, ...], mask_mod: Modification, BLOCK_SIZE: tuple[int, int]) -> None:
        self.shape, self.mask_mod, self.BLOCK_SIZE = shape, mask_mod, BLOCK_SIZE
        self.seq_lengths = self.shape[2:]

    @classmethod
    def from_kv_blocks(cls, *args: Any, **kwargs: Any) -> BlockMask:
        refuse("BlockMask.from_kv_blocks", "masks are dense here; use create_block_mask")

    def to(self, device: Any) -> BlockMask:
        return self


def create_block_mask(
    mask_mod: Modification,
    B: int | None,
    H: int | None,
    Q_LEN: int,
    KV_LEN: int,
    device: Any = None,
    BLOCK_SIZE: int | tuple[int, int] = 128,
    _compile: bool = False,
    separate_full_blocks: bool = True,
    compute_dq_write_order: bool = False,
    dq_kv_order: bool = True,
) -> BlockMask:
    sizes = (BLOCK_SIZE, BLOCK_SIZE) if isinstance(BLOCK_SIZE, int) else BLOCK_SIZE
    return BlockMask(shape=(B or 1, H or 1, Q_LEN, KV_LEN), mask_mod=mask_mod, BLOCK_SIZE=sizes)


@on_place_of_inputs
def flex_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    score_mod: Modification | None = None,
    block_mask: BlockMask | None = None,
    scale: float | None = None,
    enable_gqa: bool = False,
    return_lse: bool = False,
    kernel_options: Any = None,
    *,
    return_aux: AuxRequest | None = None,
) -> Any:
    heads, key_heads = query.shape[1], key.shape[1]
    if heads != key_heads:
        if not enable_gqa or heads % key_heads:
            raise ValueError(f"the query has {heads} heads and the key {key_heads}; see enable_gqa")
        key, value = (ops.repeat_interleave(each, heads // key_heads, 1) for each in (key, value))
    working = ops.promote_types(query.dtype, paddle.float32)
    scores = ops.matmul(query.astype(working), ops.transpose(key.astype(working), -2, -1))
    scores = scores * (1 / math.sqrt(query.shape[-1]) if scale is None else scale)
    if score_mod is not None:
        scores = _everywhere(score_mod, scores.shape, scores).astype(working)
    if block_mask is not None:
        if block_mask.seq_lengths != tuple(scores.shape[2:]):
            raise ValueError(f"block_mask was created for {block_mask.shape}, but the scores are {scores.shape}")
        scores = ops.where(_everywhere(block_mask.mask_mod, scores.shape), scores, -math.inf)
    hidden = ops.all(ops.isneginf(scores), -1, keepdim=True)
    visible = ops.where(hidden, 0.0, scores)
    output = ops.matmul(ops.where(hidden, 0.0, ops.softmax(visible, -1)).astype(query.dtype), value)
    if not return_lse and return_aux is None:
        return output
    lse = ops.where(hidden[..., 0], -math.inf, ops.logsumexp(visible, -1))
    if return_aux is None:
        return output, lse
    return output, AuxOutput(lse if return_aux.lse else None, ops.amax(scores, -1) if return_aux.max_scores else None)
