"""The zeros that stand for an unused output's gradient lie with that output."""

import torch

device = torch.device("cuda:1" if torch.cuda.device_count() > 1 else "cpu")
seen = []


class Both(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x * 2, x * 3

    @staticmethod
    def backward(ctx, first, second):
        seen.extend([first.device == device, second.device == device, torch.zeros(1).device.type])
        return first * 2 + second * 3


x = torch.ones(2, device=device, requires_grad=True)
Both.apply(x)[0].sum().backward()
result = [x.grad, seen]
