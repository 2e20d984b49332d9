import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def seeded(module):
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.copy_(data(*parameter.shape))
    return module


def gradients(module):
    return {name: parameter.grad for name, parameter in module.named_parameters()}


class Pair(nn.Module):
    def forward(self, a, count, b):
        return a * b * count, "text", a + 1


log = []
pair, linear, relu = Pair(), seeded(nn.Linear(3, 3)), nn.ReLU()
pair.register_full_backward_hook(lambda m, into, out: log.append((into, out)))
linear.register_full_backward_hook(lambda m, into, out: log.append((into, out)))
linear.register_full_backward_pre_hook(lambda m, out: (out[0] * 2,))
relu.register_backward_hook(lambda m, into, out: (into[0].clamp(min=0),))
x = data(2, 3).requires_grad_()
(pair(relu(x), 2, linear(data(2, 3)))[0] * data(2, 3)).sum().backward()

net = seeded(nn.Sequential(nn.Conv2d(1, 2, 2), nn.ReLU(inplace=True)))
net[0].register_backward_hook(lambda m, into, out: log.append((into[0], out[0])))
net(data(1, 1, 3, 3).requires_grad_()).sum().backward()
result = [log, x.grad, gradients(linear), gradients(net)]
