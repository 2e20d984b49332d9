"""The masks differ from torch's, so each side compares itself with the same mask as a constant."""

import torch
import torch.nn.functional as F
from torch.autograd import grad

x = torch.arange(12.0).reshape(3, 4).sin().requires_grad_()
w = torch.arange(20.0).reshape(5, 4).cos().requires_grad_()
hidden = F.linear(x, w).tanh()
dropped = F.dropout(hidden, 0.4)
found = []
for y in (dropped, hidden * (dropped / hidden).detach()):
    (slope,) = grad(y.sin().sum(), x, create_graph=True)
    penalty = slope.pow(2).sum()
    w.grad = None
    penalty.backward(retain_graph=True)
    found.append([w.grad, *grad(penalty, [w, x], retain_graph=True)])
result = [torch.allclose(a, b, atol=1e-4) for a, b in zip(*found)]
result.append(grad(F.dropout(x).sum(), x, create_graph=True)[0].requires_grad)
