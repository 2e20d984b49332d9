# A leaf that is frozen after the forward pass gets no gradient, unless it is unfrozen again.
import copy

import torch

result = []
for freeze in (lambda w: w.requires_grad_(False), torch.Tensor.detach_, lambda w: w.requires_grad_(False).requires_grad_()):
    for has_gradient in (False, True):
        w, u = torch.nn.Parameter(torch.ones(2)), torch.ones(2, requires_grad=True)
        if has_gradient:
            (w * 2).sum().backward()
        y = (w * u).sum()
        freeze(w)
        y.backward()
        result.append((copy.deepcopy(w.grad), u.grad))
        (w.requires_grad_() * 3).sum().backward()
        result.append(w.grad)

# A frozen tensor's copy keeps its gradient.
result.append(copy.deepcopy(u.detach_()).grad)

# An operation whose result was overwritten runs again in the backward pass, as it did before the leaf was frozen.
w, u = torch.ones(3, requires_grad=True), torch.ones(1, requires_grad=True)
y = w.roll(1, 0)
w.requires_grad_(False)
y.index_add_(0, torch.tensor([0]), u)
y.sum().backward()
result.append((w.grad, u.grad))
