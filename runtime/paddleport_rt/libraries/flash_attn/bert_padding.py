"""Between padded batches and the packed sequences that the varlen functions take."""

from __future__ import annotations

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor
from ..._core.places import on_place_of_inputs
from ...nn import functional as F

__all__ = ["index_first_axis", "pad_input", "unpad_input"]


def index_first_axis(input: Tensor, indices: Tensor) -> Tensor:
    return ops.index_select(input, 0, indices)


def unpad_input(
    hidden_states: Tensor, attention_mask: Tensor, unused_mask: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor, int, Tensor]:
    """The tokens, their places, where each sequence starts, the longest length, and the lengths in use."""
    kept = attention_mask if unused_mask is None else ops.add(attention_mask, unused_mask)
    lengths, used = (ops.sum(each, -1, dtype=paddle.int32) for each in (kept, attention_mask))
    places, starts = ops.where(ops.flatten(kept))[0], F.pad(ops.cumsum(lengths, 0, dtype=paddle.int32), (1, 0))
    return index_first_axis(ops.flatten(hidden_states, 0, 1), places), places, starts, ops.max(lengths).item(), used


@on_place_of_inputs
def pad_input(hidden_states: Tensor, indices: Tensor, batch: int, seqlen: int) -> Tensor:
    padded = ops.zeros(batch * seqlen, *hidden_states.shape[1:], dtype=hidden_states.dtype)
    return ops.unflatten(ops.index_copy(padded, 0, indices, hidden_states), 0, (batch, seqlen))
