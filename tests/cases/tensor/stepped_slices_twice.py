"""Rotary embeddings and patch merging take every other element, and may stand under a gradient penalty."""
import torch

FORMS = [
    lambda x: x[..., ::2] * x[..., 1::2],
    lambda x: x[:, 0::2, 1::3],
    lambda x: x[1, None, 1::2],
    lambda x: x.transpose(0, 2)[..., 1::2, 0],
    lambda x: x[..., 2:][::2, ..., ::2, None],
]
result = []
for form in FORMS:
    x = torch.linspace(-1, 1, 48).view(2, 4, 6).requires_grad_()
    (slope,) = torch.autograd.grad(form(x).pow(3).sum(), x, create_graph=True)
    result.append([form(x), slope, torch.autograd.grad(slope.square().sum(), x)])

y = x * 1
y[..., 1::2].mul_(3)
result += [y, torch.autograd.grad(y.square().sum() + x[:, ::3, 1::4].sum(), x)]
