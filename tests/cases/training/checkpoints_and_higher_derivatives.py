"""A checkpoint recomputes as it first ran, although operations have since taken forms with higher derivatives."""

import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint

weight = torch.nn.Parameter(torch.linspace(-1, 1, 8).view(2, 2, 2))
signal = torch.linspace(0, 1, 10).view(1, 2, 5)


def model(x):
    return checkpoint(lambda x: F.softplus(F.conv1d(x.sin(), weight)).square().clamp(0, 3), x, use_reentrant=False)


(slope,) = torch.autograd.grad(model(signal).sum(), weight, create_graph=True)
result = [torch.autograd.grad(slope.square().sum(), weight)]
_, tangent = torch.autograd.functional.jvp(model, signal, signal, create_graph=True)
result.append(torch.autograd.grad(tangent.square().sum(), weight))
