import copy
import pickle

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


model = seeded(nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1d(3), nn.Linear(3, 3), nn.LSTM(3, 2)))
model[2].weight = model[0].weight
model[0].bias.requires_grad_(False)
x = data(4, 3)
model(x)[0].sum().backward()
result = []
for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
    result += [twin(x), twin[2].weight is twin[0].weight, [p.requires_grad for p in twin.parameters()], gradients(twin)]
    result.append(twin.state_dict())
before = list(model.parameters())
model.to("cpu", torch.float64)
result += [all(a is b for a, b in zip(before, model.parameters())), copy.deepcopy(model.state_dict())]
result += [model[3].weight_hh_l0.grad.dtype, model(x.double())[0].dtype, error_of(lambda: model.to(torch.int64))]
model.zero_grad(set_to_none=False)
result.append(copy.deepcopy(gradients(model)))
model.zero_grad()
result += [gradients(model), [[v.dtype for v in m.state_dict().values()] for m in [model.half()]]]
result += [model.to(x)[0].weight.dtype, model.type(torch.DoubleTensor)[0].weight.dtype]
