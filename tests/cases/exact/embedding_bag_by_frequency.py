"""`scale_grad_by_freq` in a bag divides as torch's CPU kernel does, which is not by each index's own count."""

import torch
import torch.nn.functional as F

result = []
for ids in ([1, 1, 1, 2, 4, 4], [5, 0, 3, 3, 0, 3], [2, 1, 0, 3, 4, 5]):
    for options in ({}, {"mode": "sum", "per_sample_weights": torch.arange(6.0)}, {"padding_idx": ids[0]}):
        weight = torch.linspace(-1, 1, 12).view(6, 2).requires_grad_()
        bags = F.embedding_bag(torch.tensor(ids), weight, torch.tensor([0, 2]), scale_grad_by_freq=True, **options)
        bags.square().sum().backward()
        result.append((bags, weight.grad))
