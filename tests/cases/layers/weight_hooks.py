import numpy as np
import torch
from torch import nn
from torch.nn import utils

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


result, x = [], data(2, 3, 4)
for dim in (0, 1, None):
    layer = utils.weight_norm(seeded(nn.Conv1d(3, 2, 2)), dim=dim)
    layer.weight_g.data.mul_(2)
    layer(x).square().sum().backward()
    result += [gradients(layer), list(layer.state_dict()), utils.remove_weight_norm(layer).state_dict()]
for layer in (nn.Conv1d(3, 2, 2), nn.ConvTranspose1d(3, 2, 2)):
    layer = seeded(utils.spectral_norm(layer))
    layer.load_state_dict({name: data(*value.shape) for name, value in layer.state_dict().items()})
    (layer(x) * layer(x)).sum().backward()
    result += [gradients(layer), layer.state_dict(), layer.eval()(x), utils.remove_spectral_norm(layer).state_dict()]
