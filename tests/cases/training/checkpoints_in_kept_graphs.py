"""A reentrant checkpoint in a graph that is kept: on request, or because a view of a leaf feeds it."""

import torch
from torch.utils.checkpoint import checkpoint

weight = torch.linspace(-1, 1, 9).view(3, 3).requires_grad_()
prompt = torch.linspace(0, 1, 3).requires_grad_()


def block(x):
    return torch.nn.functional.layer_norm(x @ weight, [3], weight[0]).tanh()


result = []
for source, retain in ((prompt.expand(2, 3), False), (prompt.view(1, 3), False), (prompt[None] * 2, True)):
    loss = checkpoint(block, checkpoint(block, source, use_reentrant=True), use_reentrant=True) @ weight
    for _ in range(1 + retain):
        loss.sum().backward(retain_graph=retain)
        result.append((weight.grad.clone(), prompt.grad.clone()))
