import copy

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


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


result = []
for layer in (nn.LSTM(3, 4, 2, bidirectional=True), nn.GRU(3, 4, bias=False), nn.RNN(3, 4), nn.RNN(3, 4, 1, "relu")):
    x = data(5, 2, 3).requires_grad_()
    output, state = seeded(layer)(x)
    (slope,) = torch.autograd.grad(output.square().sum() + state[-1].sum(), x, create_graph=True)
    slope.square().sum().backward()
    result += [slope, copy.deepcopy(gradients(layer))]

    x.grad = None
    layer.requires_grad_(False).eval()
    layer(x)[0].mul_(2).sum().backward() if layer.mode == "GRU" else layer(x)[0].sum().backward()
    result += [x.grad.clone(), error_of(lambda: layer(data(5, 2, 4))), error_of(lambda: layer(x, data(9, 2, 4)))]

dropped = seeded(nn.LSTM(3, 4))
raw = dropped._parameters.pop("weight_hh_l0")
dropped.weight_hh_l0 = raw * 0.5
dropped(data(5, 2, 3))[0].sum().backward()
result.append(raw.grad)
