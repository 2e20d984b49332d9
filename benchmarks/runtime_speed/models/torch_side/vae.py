"""A variational autoencoder of dense layers."""

import torch
import torch.nn.functional as F
from torch import nn


def train():
    encoder = nn.Sequential(nn.Linear(784, 400), nn.ReLU(), nn.Linear(400, 40))
    decoder = nn.Sequential(nn.Linear(20, 400), nn.ReLU(), nn.Linear(400, 784), nn.Sigmoid())
    optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=1e-4)
    images = torch.rand(128, 784)

    def step():
        optimizer.zero_grad()
        mean, log_variance = encoder(images).chunk(2, dim=1)
        decoded = decoder(mean + torch.randn_like(mean) * torch.exp(0.5 * log_variance))
        divergence = -0.5 * torch.sum(1 + log_variance - mean.pow(2) - log_variance.exp())
        (F.binary_cross_entropy(decoded, images, reduction="sum") + divergence).backward()
        optimizer.step()

    return step
