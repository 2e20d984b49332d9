"""WaveNet: gated, dilated, causal convolutions."""

import torch
import torch.nn.functional as F
from steps import training
from torch import nn

LEVELS, WIDTH, LAYERS = 256, 48, 8


class WaveNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.levels, self.head = nn.Embedding(LEVELS, WIDTH), nn.Conv1d(WIDTH, LEVELS, 1)
        self.dilated = nn.ModuleList(nn.Conv1d(WIDTH, 2 * WIDTH, 2, dilation=2**depth) for depth in range(LAYERS))
        self.mixing = nn.ModuleList(nn.Conv1d(WIDTH, 2 * WIDTH, 1) for _ in range(LAYERS))

    def forward(self, samples):
        x, skips = self.levels(samples).transpose(1, 2), 0
        for depth, (dilated, mixing) in enumerate(zip(self.dilated, self.mixing)):
            signal, gate = dilated(F.pad(x, (2**depth, 0))).chunk(2, 1)
            residual, skip = mixing(torch.tanh(signal) * torch.sigmoid(gate)).chunk(2, 1)
            x, skips = x + residual, skips + skip
        return self.head(F.relu(skips)).transpose(1, 2).reshape(-1, LEVELS)


def train():
    model = WaveNet()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
    return training(model, optimizer, torch.randint(LEVELS, (2, 2000)), torch.randint(LEVELS, (4000,)))
