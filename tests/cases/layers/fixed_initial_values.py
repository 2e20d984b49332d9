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


result = [nn.init.eye_(torch.empty(2, 3)), nn.init.constant_(nn.Parameter(torch.empty(2)), 0.5)]
result += [nn.init.dirac_(torch.empty(4, 3, 3), groups=2), nn.init.dirac_(torch.empty(3, 2, 2, 3))]
result += [float(nn.init.calculate_gain(name, 0.2)) for name in ("conv2d", "tanh", "relu", "leaky_relu", "selu")]
wide = nn.init.orthogonal_(torch.empty(2, 2, 3), gain=2).flatten(1)
result += [wide @ wide.T, (nn.init.sparse_(torch.empty(5, 3), 0.5) == 0).sum(0)]
gates = nn.Parameter(torch.zeros(4, 2))
nn.init.ones_(gates[1:3])
nn.init.constant_(gates.data.chunk(4)[3], 2)
result += [gates, error_of(lambda: nn.init.xavier_normal_(torch.empty(3)))]
