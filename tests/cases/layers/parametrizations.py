import copy

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parametrizations, parametrize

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


class Doubled(nn.Module):
    def forward(self, weight):
        return weight * 2

    def right_inverse(self, weight):
        return weight / 2


layer, x = seeded(nn.Linear(3, 3)), data(2, 3)
original = layer.weight
parametrize.register_parametrization(layer, "weight", Doubled())
layer.weight = data(3, 3)
parametrize.register_parametrization(layer, "weight", nn.Tanh())
with parametrize.cached():
    result = [layer.weight is layer.weight, repr(layer), copy.deepcopy(layer)(x), copy.deepcopy(layer.state_dict())]
parametrize.remove_parametrizations(layer, "weight")
result += [repr(layer), layer.weight is original, layer(x)]

for apply, shape, options in [
    (parametrizations.weight_norm, (3, 2), {}),
    (parametrizations.spectral_norm, (3, 2), {}),
    (parametrizations.orthogonal, (3, 3), {}),
    (parametrizations.orthogonal, (3, 2), {}),
    (parametrizations.orthogonal, (3, 4), {"orthogonal_map": "cayley"}),
    (parametrizations.orthogonal, (3, 4), {"use_trivialization": False}),
]:
    layer = apply(seeded(nn.Linear(*shape)), **options)
    if apply is parametrizations.spectral_norm:
        layer.load_state_dict({name: data(*value.shape) for name, value in layer.state_dict().items()})
    result.append(layer.weight)
    layer.load_state_dict({name: data(*value.shape) * 2 for name, value in layer.state_dict().items()})
    layer(x).square().sum().backward()
    result += [layer.weight, gradients(layer), list(layer.state_dict())]
