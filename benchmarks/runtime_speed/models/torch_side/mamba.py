"""Mamba, with its selective scan as a Python loop."""

import torch
import torch.nn.functional as F
from steps import training
from torch import nn

WORDS, WIDTH, INNER, STATE, RANK = 1000, 128, 256, 16, 8


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * INNER, bias=False), nn.Linear(INNER, WIDTH, bias=False)
        self.conv = nn.Conv1d(INNER, INNER, 4, padding=3, groups=INNER)
        self.select, self.to_delta = nn.Linear(INNER, RANK + 2 * STATE, bias=False), nn.Linear(RANK, INNER)
        self.log_a = nn.Parameter(torch.arange(1.0, STATE + 1).log().repeat(INNER, 1))
        self.skip = nn.Parameter(torch.ones(INNER))

    def forward(self, tokens):
        batch, length, _ = tokens.shape
        x, gate = self.widen(self.norm(tokens)).chunk(2, dim=-1)
        x = F.silu(self.conv(x.transpose(1, 2))[:, :, :length].transpose(1, 2))
        delta, b, c = self.select(x).split([RANK, STATE, STATE], dim=-1)
        delta = F.softplus(self.to_delta(delta))
        decay = torch.exp(torch.einsum("bld,dn->bldn", delta, -torch.exp(self.log_a)))
        drive = torch.einsum("bld,bln,bld->bldn", delta, b, x)
        state, outputs = torch.zeros(batch, INNER, STATE), []
        for at in range(length):
            state = decay[:, at] * state + drive[:, at]
            outputs.append(torch.einsum("bdn,bn->bd", state, c[:, at]))
        return tokens + self.narrow((torch.stack(outputs, 1) + x * self.skip) * F.silu(gate))


def train():
    model = nn.Sequential(nn.Embedding(WORDS, WIDTH), Block(), Block(), nn.Linear(WIDTH, WORDS), nn.Flatten(0, 1))
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
    return training(model, optimizer, torch.randint(WORDS, (2, 48)), torch.randint(WORDS, (96,)))
