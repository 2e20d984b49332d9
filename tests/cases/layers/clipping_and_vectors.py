import copy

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


model, result = seeded(nn.Sequential(nn.Linear(3, 2), nn.BatchNorm1d(2))), []
model(data(4, 3)).pow(3).sum().backward()
for limit, order in ((100, 2), (0.5, 2), (0.1, "inf"), (0.1, 1)):
    result += [utils.clip_grad_norm_(model.parameters(), limit, order), copy.deepcopy(gradients(model))]
utils.clip_grad_value_(model[0].weight, 0.001)
result += [gradients(model), utils.clip_grad_norm_(nn.Linear(1, 1).parameters(), 1)]
utils.vector_to_parameters(utils.parameters_to_vector(model.parameters()) * 2, model.parameters())
x = data(4, 3)
result += [model.eval()(x), utils.fuse_linear_bn_eval(*model)(x)]
fused = utils.fuse_conv_bn_eval(seeded(nn.Conv1d(4, 2, 2, bias=False)).eval(), model[1])
result += [fused(x), fused.bias.requires_grad]
weight = data(2, 3).requires_grad_()
utils.stateless.functional_call(model, {"0.weight": weight * 2}, x).sum().backward()
result += [weight.grad, model(x)]
