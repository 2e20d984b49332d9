"""torch's functions are mostly written in C, so a class attribute that holds one is not passed `self`."""
from dataclasses import dataclass
from typing import Callable, NamedTuple

import torch
import torch.nn.functional as F
from torch import nn, tanh

FAST = True


class Erosion(nn.Module):
    conv = torch.conv2d
    first, blank = nn.ReLU, 0
    squash = tanh
    act: Callable = F.gelu if FAST else torch.sigmoid
    zeros = torch.zeros
    already = staticmethod(torch.exp)

    def forward(self, x):
        x = self.conv(x, weight=torch.ones(1, 1, 2, 2)) / 20
        return self.already(self.act(self.squash(x))) + self.zeros(2)


@dataclass
class Settings:
    act: Callable = torch.relu


class Pair(NamedTuple):
    act: Callable = torch.relu


x = torch.arange(9.0).view(1, 1, 3, 3)
result = Erosion()(x), Erosion.squash(x), Settings().act(x - 4), Pair().act(x - 4)
