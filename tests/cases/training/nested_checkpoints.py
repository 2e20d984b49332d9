"""An outer checkpoint is recomputed before the one inside it, and second derivatives pass through both."""
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint

calls = []
x, weight = torch.linspace(-1, 1, 4).requires_grad_(), torch.linspace(1, 2, 4).requires_grad_()


def inner(hidden):
    calls.append("inner")
    return F.elu(hidden * weight).tanh()


def outer(x):
    calls.append("outer")
    return checkpoint(inner, checkpoint(inner, F.elu(x * weight), use_reentrant=False), use_reentrant=False)


checkpoint(outer, x, use_reentrant=False, early_stop=False).sum().backward()
result = [x.grad.clone(), weight.grad.clone(), list(calls)]
(slope,) = torch.autograd.grad(checkpoint(outer, x, use_reentrant=False).sum(), x, create_graph=True)
result.append(torch.autograd.grad(slope.square().sum(), (x, weight)))
