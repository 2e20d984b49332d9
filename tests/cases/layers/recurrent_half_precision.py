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


layers = [nn.RNN(2, 3), nn.GRU(2, 3, bidirectional=True), nn.RNNCell(2, 3), nn.GRUCell(2, 3)]
result, x = [], data(4, 2)
for layer in map(seeded, [*layers, nn.LSTMCell(2, 3)]):
    with torch.autocast("cpu", dtype=torch.bfloat16):
        result.append(layer(x)[0].dtype)
    output = layer.bfloat16()(x.bfloat16())[0]
    output.float().sum().backward()
    result += [output, next(layer.parameters()).grad.dtype]
# parity: tol=1e-1
# bfloat16 keeps two to three digits, and torch rounds after every operation of every step.
