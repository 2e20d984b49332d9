import copy
import pickle

import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


class Tagged(nn.Parameter):
    def __new__(cls, data=None, requires_grad=True, tag="none"):
        parameter = super().__new__(cls, data, requires_grad)
        parameter.tag = tag
        return parameter


source = data(2, 3)
parameter = nn.Parameter(source)
source.mul_(2)
parameter.note = "kept"
tagged = Tagged(data(2), tag="mine")
copied, restored = copy.deepcopy(parameter), pickle.loads(pickle.dumps(parameter))
copied.data.zero_()
result = [parameter, copied, restored, restored.note, tagged.tag, source.requires_grad, parameter.is_leaf]
for value in (parameter, copied, restored, tagged, parameter * 1, parameter.data, source):
    result += [isinstance(value, nn.Parameter), isinstance(value, Tagged), torch.is_tensor(value), value.requires_grad]
result += [error_of(lambda: nn.Parameter(torch.arange(3))), nn.Parameter(torch.arange(3), False), nn.Parameter().shape]
turned = nn.Parameter(data(2, 3).t())
(turned @ data(2)).sum().backward()
result += [turned, turned.grad]
