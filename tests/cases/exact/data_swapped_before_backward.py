"""Quantization code runs a layer on other weights, and puts the real ones back before the backward pass."""

import torch
from torch import nn


def numbers(*shape):
    return torch.arange(float(torch.Size(shape).numel())).sin().reshape(shape)


result = {}
for name, layer, shape in (
    ("linear", nn.Linear(4, 3), (2, 4)),
    ("large linear", nn.Linear(128, 96), (2, 64, 128)),
    ("conv2d", nn.Conv2d(2, 3, 3), (2, 2, 5, 5)),
    ("large conv2d", nn.Conv2d(16, 16, 3), (4, 16, 24, 24)),
    ("batch norm", nn.BatchNorm2d(2), (2, 2, 3, 3)),
):
    x = numbers(*shape).requires_grad_()
    real = numbers(*layer.weight.shape)
    layer.weight.data = real.sign()
    y = layer(x)
    layer.weight.data = real
    (y * numbers(*y.shape)).sum().backward()
    result[name] = x.grad

# The old views still share their memory with each other.
base = torch.ones(2, requires_grad=True) * 2
first, whole = base[:1], base.view(2)
base.data = torch.zeros(2)
whole.mul_(3)
result["views"] = base, first, whole
