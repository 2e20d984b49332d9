"""ConvNeXt: depthwise convolutions, with linear layers on channels-last data."""

import torch
import torch.nn.functional as F
from steps import training
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(width, width, 7, padding=3, groups=width), nn.LayerNorm(width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.gain = nn.Parameter(torch.full((width,), 1e-2))

    def forward(self, x):
        y = self.norm(self.conv(x).permute(0, 2, 3, 1))
        return x + (self.gain * self.narrow(F.gelu(self.widen(y)))).permute(0, 3, 1, 2)


def train():
    layers = [nn.Conv2d(3, 48, 4, 4)]
    for width in 48, 96, 192:
        layers += [Block(width), Block(width), nn.Conv2d(width, 2 * width, 2, 2)]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(384, 100))
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    return training(model, optimizer, torch.randn(8, 3, 96, 96), torch.randint(100, (8,)))
