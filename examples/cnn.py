"""A small residual CNN that learns which way the stripes of a noisy image run."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def make_data(count=256, size=12):
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=count)
    angles = (labels * np.pi / 4)[:, None, None]
    rows, columns = np.mgrid[:size, :size]
    stripes = np.sin(rows * np.cos(angles) + columns * np.sin(angles) + rng.uniform(0, 6, (count, 1, 1)))
    images = stripes + rng.normal(0, 0.5, stripes.shape)
    return TensorDataset(torch.from_numpy(images).float().unsqueeze(1), torch.from_numpy(labels))


class Residual(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, x):
        out = self.norm(self.conv(x))
        out += x
        return F.relu(out)


class Model(nn.Module):
    def __init__(self, channels=8, classes=4):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(1, channels, 3, padding=1),
            nn.ReLU(inplace=True),
            nn.MaxPool2d(2),
            Residual(channels),
            nn.AdaptiveAvgPool2d(1),
        )
        self.classifier = nn.Linear(channels, classes)

    def forward(self, x):
        return self.classifier(torch.flatten(self.features(x), 1))


def train(model, epochs=4):
    """Returns the loss of each step."""
    loader = DataLoader(make_data(), batch_size=32)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, weight_decay=1e-4)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
    losses = []
    for epoch in range(epochs):
        model.train()
        for images, labels in loader:
            optimizer.zero_grad()
            loss = F.cross_entropy(model(images), labels)
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        schedule.step()

        model.eval()
        with torch.no_grad():
            correct = sum((model(images).argmax(dim=1) == labels).sum().item() for images, labels in loader)
        print(f"epoch {epoch}: loss {losses[-1]:.4f}, accuracy {correct / len(loader.dataset):.1%}")
    return losses


if __name__ == "__main__":
    torch.manual_seed(0)
    train(Model())
