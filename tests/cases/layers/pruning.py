import copy

import numpy as np
import torch
from torch import nn
from torch.nn.utils import prune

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


first, second = seeded(nn.Linear(4, 5)), seeded(nn.Linear(5, 3))
prune.l1_unstructured(first, "weight", 0.3)
prune.ln_structured(first, "weight", 2, n=2, dim=0)
prune.global_unstructured([(first, "weight"), (second, "weight")], prune.L1Unstructured, amount=4)
second(first(data(2, 4))).sum().backward()
result = [copy.deepcopy(first.state_dict()), gradients(first), gradients(second), prune.is_pruned(first)]
result += [prune.remove(first, "weight").state_dict(), prune.is_pruned(first)]
result += [prune.random_unstructured(first, "bias", 2).bias_mask.sum()]
result += [prune.random_structured(first, "weight", 0.5, 1).weight_mask.sum()]
