import importlib
import importlib.metadata

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn


def unknown(x, y, masks, totals):
    x += y
    x[0] = 7.0
    totals["sum"] += x.sum()
    return x.max(1), x.argmax(1), x.real, {x.shape: 1}[(2, 3)], masks[0] / masks[1]


def marked():
    return torch.fx.symbolic_trace(nn.ReLU())


x = torch.arange(6.0).reshape(2, 3)
index = torch.tensor([[1], [0]])
layer = importlib.import_module("torch" + ".nn").ReLU()
result = [
    unknown(x.clone(), x, (x > 1, x > -1), {"sum": torch.zeros(())}),
    torch.cat([x, F.gelu(x)], 1),
    (x.max(1), x.gather(1, index), (x > 1) / (x > -1), x.float() == 0, index * 2**60),
    (np.clip(x, 0, 1), str(x.dtype), torch.Tensor([1, 2]), layer(x - 2)),
    importlib.metadata.version("".join("torch")).split("+")[0],
]
