import copy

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


class Scale(nn.Module):
    def forward(self, x, by=1):
        return x * float(by)


module, x, log = Scale(), data(2), []
handles = [
    module.register_forward_pre_hook(lambda m, args: args[0] + 1),
    module.register_forward_pre_hook(lambda m, args, kwargs: ((args[0] * 2,), kwargs), with_kwargs=True, prepend=True),
    module.register_forward_hook(lambda m, args, kwargs, out: out + len(kwargs), with_kwargs=True),
    module.register_forward_hook(lambda m, args, out: log.append(out is None), always_call=True),
    nn.modules.module.register_module_forward_hook(lambda m, args, out: log.append(type(m).__name__)),
]
result = [module(x, by=3), error_of(lambda: module(x, by="three")), len(module._forward_hooks), copy.deepcopy(module)(x)]
for handle in handles:
    handle.remove()
with module.register_forward_hook(lambda m, args, out: -out):
    result.append(module(x))
result += [module(x), log]
