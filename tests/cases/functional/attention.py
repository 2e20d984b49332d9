import math

import torch
import torch.nn.functional as F


def wave(*shape, rate=0.73):
    return torch.sin(torch.arange(math.prod(shape) * 1.0) * rate).reshape(shape)


result = {}
query, key = wave(2, 4, 3, 8).requires_grad_(), wave(2, 2, 5, 8, rate=1.3).requires_grad_()
allowed = torch.tensor([[True, False, True, True, False], [False] * 5, [True] * 5])
for name, options in {"blind_row": {"attn_mask": allowed}, "causal": {"is_causal": True, "scale": 0.9}}.items():
    output = F.scaled_dot_product_attention(query, key, key * 2, enable_gqa=True, **options)
    result[name] = [output, *torch.autograd.grad((output * output).sum(), (query, key))]

padding = torch.tensor([[False, False, True, False, True], [False] * 5])
for name, options in {
    "plain": {},
    "no_weights": {"need_weights": False, "key_padding_mask": padding},
    "masks": {"key_padding_mask": padding, "attn_mask": wave(3, 5) > 0.9, "average_attn_weights": False},
    "mask_per_head": {"attn_mask": wave(4, 3, 5)},
    "static": {"static_k": wave(4, 6, 4), "static_v": wave(4, 6, 4, rate=2)},
}.items():
    for extra in (None, wave(1, 1, 8)) if name != "static" else (None,):
        result[f"{name} {extra is None}"] = F.multi_head_attention_forward(
            *(wave(3, 2, 8), wave(5, 2, 8, rate=1.1), wave(5, 2, 8, rate=0.2), 8, 2, wave(24, 8), wave(24)),
            *(extra, extra, extra is not None, 0.0, wave(8, 8, rate=3), wave(8)),
            **options,
        )
