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


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


def build():
    return nn.Sequential(nn.LazyConv2d(2, 2), nn.LazyBatchNorm2d(), nn.Flatten(), nn.LazyLinear(3))


model, x = build().double(), data(2, 3, 4, 4).double()
weight = model[0].weight
result = [repr(model), isinstance(weight, nn.UninitializedParameter), error_of(lambda: weight.shape)]
twin = copy.deepcopy(model[2:])
result += [model(x).shape, twin(x).shape, repr(model), weight is model[0].weight, type(weight).__name__]
loaded = build().double()
loaded.load_state_dict(seeded(model).state_dict() | {"1.running_mean": data(2), "1.running_var": data(2).abs()})
result += [loaded(x), loaded[1].state_dict(), nn.utils.skip_init(nn.Linear, 2, 3).weight.shape]
