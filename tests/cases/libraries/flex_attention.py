"""flex_attention with modified scores and masks. On a CPU, torch computes no gradient for it."""
import torch
from torch.nn.attention.flex_attention import (
    AuxRequest, BlockMask, and_masks, create_block_mask, create_mask, flex_attention, noop_mask, or_masks,
)

q = torch.arange(2 * 4 * 6 * 8.0).reshape(2, 4, 6, 8).sin()
k, v = (q * 3).cos(), (q * 5).sin()
documents, slopes = torch.tensor([[0, 0, 0, 1, 1, 2], [0, 1, 1, 1, 1, 1]]), torch.tensor([0.1, 0.2, 0.4, 0.8])


def causal(b, h, i, j):
    return i >= j


def alibi(score, b, h, i, j):
    return torch.tanh(score) + slopes[h] * (j - i)


masks = {
    "documents": and_masks(causal, lambda b, h, i, j: documents[b, i] == documents[b, j]),
    "prefix": or_masks(causal, lambda b, h, i, j: j < 2),
    "empty row": lambda b, h, i, j: i > j,
    "none": noop_mask,
}
result = {"plain": flex_attention(q, k, v, scale=0.5), "grouped": flex_attention(q, k[:, :2], v[:, :2], enable_gqa=True)}
for name, mask_mod in masks.items():
    mask = create_block_mask(mask_mod, 2, None, 6, 6, device="cpu")
    output, extra = flex_attention(q, k, v, alibi, mask, return_aux=AuxRequest(lse=True))
    dense = create_mask(mask_mod, 2, 1, 6, 6, device="cpu")
    result[name] = output, tuple(extra), dense, mask.shape, isinstance(mask, BlockMask), isinstance(dense, BlockMask)
result["of scores"] = create_mask(lambda s, b, h, i, j: torch.where(i > j, s, -torch.inf), 1, 1, 3, 3, device="cpu")
