"""Attention with so many scores that it runs in blocks."""

import numpy as np
import torch
import torch.nn.functional as F

random = np.random.default_rng(0)


def normal(*shape):
    return torch.tensor(random.standard_normal(shape).astype("float32"))


def relative(tensor):
    return tensor.detach() / tensor.detach().abs().max() + 2


padding = normal(2, 1, 1, 700) > -1
blind = normal(500, 700) > 0
blind[3] = False
result = []
for batch, queries, keys, options in (
    ((1, 2), 900, 900, {"is_causal": True}),
    ((3,), 1100, 400, {"is_causal": True, "scale": 0.7}),
    ((2, 2), 400, 1000, {"is_causal": True}),
    ((2, 3), 300, 700, {"attn_mask": padding}),
    ((2, 2), 500, 700, {"attn_mask": blind}),
    ((5, 23), 100, 100, {"attn_mask": normal(23, 100, 100) * 50}),
):
    inputs = [normal(*batch, 8, length).requires_grad_() for length in (queries, keys, keys)]
    output = F.scaled_dot_product_attention(*(each.mT for each in inputs), **options)
    twice = len(batch) == 1  # where torch takes the kernel that has a second derivative
    grads = torch.autograd.grad((output * normal(*output.shape)).sum(), inputs, create_graph=twice)
    if twice:
        grads += torch.autograd.grad(sum((each * each).mean() for each in grads), inputs)
    result.append([relative(each) for each in (output, *grads)])

query = normal(3, 700, 8)
key = query.clone()
query[1, 5, 2] = torch.nan
result.append(F.scaled_dot_product_attention(query, key, key).isnan().sum())
