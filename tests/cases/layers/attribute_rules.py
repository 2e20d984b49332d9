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


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(2))
        self.tied = self.scale
        self.plain = torch.zeros(2)
        self.marked = nn.Buffer(torch.ones(1), persistent=False)
        self.register_buffer("full", torch.ones(2))
        self.register_buffer("absent", None)
        self.register_parameter("astype", nn.Parameter(torch.ones(1)))
        self.sublayers = nn.ModuleList([nn.ReLU(), nn.ReLU(), nn.Linear(2, 2)])
        self._transform = nn.Tanh()
        self._dtype = "mine"

    def forward(self, x):
        return self._transform(self.sublayers[0](x * self.scale + self.full)) * self.astype


class Early(nn.Module):
    def __init__(self):
        self.layer = nn.ReLU()


block = Block()
result = [block(data(2)), repr(block), list(block.state_dict()), block._dtype]
result += [[name for name, _ in block.named_parameters(remove_duplicate=unique)] for unique in (True, False)]
result += [[name for name, _ in block.named_buffers()], list(block._modules), list(block._buffers)]
result += [hasattr(nn.ReLU(), name) for name in ("backward", "full", "_dtype", "_built")]
for name, value in [("scale", torch.ones(2)), ("full", 3), ("_transform", 3), ("plain", 3), ("scale", None)]:
    result.append(error_of(lambda: setattr(block, name, value)))
for name in ("a.b", "", "plain", "forward", "tied"):
    result.append(error_of(lambda: block.register_buffer(name, torch.ones(1))))
block.full = nn.Parameter(torch.ones(3))
del block.tied
block.set_submodule("sublayers.0", nn.GELU())
result += [list(block.state_dict()), block.get_parameter("sublayers.2.bias").shape, error_of(Early)]
result += [error_of(lambda: block.get_submodule("full")), error_of(lambda: nn.Module()(1)), "full" in dir(block)]
