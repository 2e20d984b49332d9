"""A vision transformer made of the framework's own encoder layers, with dropout."""

import torch
from steps import training
from torch import nn


class ViT(nn.Module):
    def __init__(self):
        super().__init__()
        self.patches = nn.Conv2d(3, 192, 8, 8)
        self.summary = nn.Parameter(torch.zeros(1, 1, 192))
        self.positions = nn.Parameter(torch.randn(1, 65, 192) * 0.02)
        layers = [
            nn.TransformerEncoderLayer(192, 3, 768, 0.1, "gelu", batch_first=True, norm_first=True) for _ in range(4)
        ]
        self.encoder = nn.Sequential(*layers, nn.LayerNorm(192))
        self.head = nn.Linear(192, 100)

    def forward(self, images):
        x = self.patches(images).flatten(2).transpose(1, 2)
        x = torch.cat([self.summary.expand(x.size(0), -1, -1), x], 1) + self.positions
        return self.head(self.encoder(x)[:, 0])


def train():
    model = ViT()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    return training(model, optimizer, torch.randn(8, 3, 64, 64), torch.randint(100, (8,)))
