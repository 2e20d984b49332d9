"""GraphSAGE on a list of edges."""

import torch
import torch.nn.functional as F
from steps import training
from torch import nn

NODES, EDGES = 5000, 40000


class Sage(nn.Module):
    def __init__(self, edges):
        super().__init__()
        self.source, self.target = edges[0], edges[1]
        self.degree = torch.bincount(self.target, minlength=NODES).clamp(min=1).float().unsqueeze(1)
        self.own = nn.ModuleList(nn.Linear(64, 64) for _ in range(3))
        self.neighbours = nn.ModuleList(nn.Linear(64, 64) for _ in range(3))
        self.head = nn.Linear(64, 10)

    def forward(self, x):
        for own, neighbours in zip(self.own, self.neighbours):
            total = torch.zeros_like(x).index_add_(0, self.target, x[self.source])
            x = F.normalize(F.relu(own(x) + neighbours(total / self.degree)), dim=-1)
        return self.head(x)


def train():
    model = Sage(torch.randint(NODES, (2, EDGES)))
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
    return training(model, optimizer, torch.randn(NODES, 64), torch.randint(10, (NODES,)))
