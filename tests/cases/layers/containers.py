import numpy as np
import torch
from torch import nn
from collections import OrderedDict

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


steps = nn.Sequential(OrderedDict(first=nn.ReLU(), second=nn.Tanh(), third=nn.GELU()))
result = [repr(steps[1:]), repr(steps[-1]), error_of(lambda: steps[3])]
del steps[0]
steps.insert(1, nn.ELU()).append(nn.SiLU())
steps[0] = nn.Mish()
steps += nn.Sequential(nn.Identity())
result += [repr(steps * 2), steps(data(3)), repr(steps.pop(0))]

layers = nn.ModuleList(nn.Linear(2, 2) for _ in range(3))
layers += [nn.ReLU()]
layers.insert(1, nn.Tanh())
del layers[-1]
result += [repr(layers), repr(layers[::-1]), list(layers.state_dict()), repr(layers[torch.tensor(1)])]
result += [[type(layer).__name__ for layer in reversed(layers)], bool(nn.ModuleList())]

heads = nn.ModuleDict({"b": nn.ReLU(), "a": nn.Tanh()})
heads.update([("full", nn.ELU())])
result += [list(heads), repr(heads.pop("b")), "a" in heads, repr(heads)]

weights = nn.ParameterList([data(2), nn.Parameter(data(1, 2)), "text"])
table = nn.ParameterDict({"z": data(1), "a": nn.Parameter(data(2))})
table |= OrderedDict(n=data(1), m=3)
result += [repr(weights), weights.state_dict(), len(weights[1:]), repr(table), list(table.state_dict()), table.popitem()]
