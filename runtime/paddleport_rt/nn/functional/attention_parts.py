"""Private helpers of torch that projects call from their own copies of multi-head attention."""

from __future__ import annotations

import paddle

from ..._core.dtypes import BOOL, DType, Tensor, kind
from .attention import additive_mask
from .linear_maps import linear


def _none_or_dtype(input: Tensor | None) -> DType | None:
    return None if input is None else input.dtype


def _canonical_mask(
    mask: Tensor | None,
    mask_name: str,
    other_type: DType | None,
    other_name: str,
    target_type: DType,
    check_other: bool = True,
) -> Tensor | None:
    """In torch the other mask only decides on a warning."""
    if mask is None:
        return None
    return additive_mask(mask, target_type if kind(mask.dtype) == BOOL else mask.dtype, mask_name)


def _mha_shape_check(
    query: Tensor, key: Tensor, value: Tensor, key_padding_mask: Tensor | None, attn_mask: Tensor | None, num_heads: int
) -> bool:
    """Whether the inputs are batched."""
    rank = query.ndim
    if rank not in (2, 3) or key.ndim != rank or value.ndim != rank:
        raise AssertionError(f"query, key and value must all be 2-D or all 3-D, got {rank}, {key.ndim}, {value.ndim}")
    if key_padding_mask is not None and key_padding_mask.ndim != rank - 1:
        raise AssertionError(f"expected key_padding_mask to be {rank - 1}-D, but got {key_padding_mask.ndim}-D")
    if attn_mask is not None and attn_mask.ndim != 2:
        fits = attn_mask.ndim == 3 if rank == 3 else attn_mask.shape == [num_heads, query.shape[0], key.shape[0]]
        if not fits:
            raise AssertionError(f"attn_mask cannot have the shape {list(attn_mask.shape)}")
    return bool(rank == 3)


def _in_projection(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    w_q: Tensor,
    w_k: Tensor,
    w_v: Tensor,
    b_q: Tensor | None = None,
    b_k: Tensor | None = None,
    b_v: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    return linear(q, w_q, b_q), linear(k, w_k, b_k), linear(v, w_v, b_v)


def _in_projection_packed(q: Tensor, k: Tensor, v: Tensor, w: Tensor, b: Tensor | None = None) -> tuple[Tensor, ...]:
    return _in_projection(q, k, v, *paddle.split(w, 3), *([] if b is None else paddle.split(b, 3)))
