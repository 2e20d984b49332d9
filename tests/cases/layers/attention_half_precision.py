"""Attention with masks, weights and extra keys, in half precision and under autocast."""
import torch
from torch import nn

# parity: tol=3e-2 because bfloat16 has eight bits
result = []
for dtype, autocast in ((torch.bfloat16, False), (torch.float16, False), (torch.float32, True)):
    attention = nn.MultiheadAttention(4, 2, add_bias_kv=True, add_zero_attn=True).to(dtype)
    for parameter in attention.parameters():
        nn.init.constant_(parameter, 0.25)
    x = torch.linspace(0, 1, 24).view(2, 3, 4).to(dtype).requires_grad_()
    masks = {"key_padding_mask": torch.tensor([[False, True]] * 3), "attn_mask": torch.zeros(2, 2, dtype=torch.bool)}
    with torch.autocast("cpu", enabled=autocast):
        output, weights = attention(x, x, x, **masks)
    output.float().sum().backward()
    result += [output, weights, x.grad]
