"""Filling a tensor piece by piece, with first and second derivatives."""
import numpy as np
import torch

random = np.random.default_rng(0)
S = slice
INDICES = [0, -1, S(1, 3), S(None, -1), (S(None), 2), (1, S(1, None), -2), (..., 0), (None, 1, ..., S(2, 9)), (2, 1, 3), S(None, None, 2)]
result = []
for first in INDICES:
    for second in (..., None, 0):
        x = torch.tensor(random.normal(size=(3, 3, 4)), requires_grad=True)
        w = torch.tensor(0.7, dtype=torch.float64, requires_grad=True)
        y = x * 2
        view = y[first]
        if second == 0 and not view.ndim:
            continue
        view[second] = view[second].detach().cos() * w**2 + x[0, 0, 0] ** 2
        y[1] = x[2] * w
        gradients = torch.autograd.grad((y**3).sum(), (x, w), create_graph=True)
        sum((each**2).sum() for each in gradients).backward()
        result.append([y, view, *gradients, x.grad, w.grad])

z = torch.arange(12.0).view(3, 4)
z[1:] = z[:2].clone()
z[:, 1] = z[:, 0]
z[z > 3] = -1
z.t()[z.t() == 0] = 0.5
image = torch.arange(16.0).view(1, 4, 2, 2).requires_grad_()
(slope,) = torch.autograd.grad((torch.nn.functional.pixel_shuffle(image, 2) ** 3).cumsum(-1).sum(), image, create_graph=True)
result += [z, slope, torch.autograd.grad(slope.sum(), image)]
