import torch
import torch.nn.functional as F
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1, bias=False) for _ in range(2))
        self.norms = nn.ModuleList(nn.BatchNorm2d(width) for _ in range(2))

    def forward(self, x):
        y = F.relu(self.norms[0](self.convolutions[0](x)), inplace=True)
        y = self.norms[1](self.convolutions[1](y))
        y += x
        return F.relu(y)


stages = [(nn.Conv2d(3, 32, 3, padding=1), 32), (nn.Conv2d(32, 128, 3, 2, 1), 128)]
layers = [layer for first, width in stages for layer in (first, *(Block(width) for _ in range(4)))]
model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 10))
optimizer = torch.optim.SGD(model.parameters(), 0.05, momentum=0.9)
for _ in range(10):
    optimizer.zero_grad()
    F.cross_entropy(model(torch.randn(32, 3, 32, 32)), torch.randint(10, (32,))).backward()
    optimizer.step()
