import torch
from torch import nn

model = nn.Sequential(nn.Linear(4, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 2))
optimizer = torch.optim.Adam(model.parameters(), 1e-3)
correct = 0
for _ in range(3000):
    points = torch.randn(32, 4)
    labels = (points[:, 0] * points[:, 1] > 0).long()
    scores = model(points)
    optimizer.zero_grad()
    nn.functional.cross_entropy(scores, labels).backward()
    optimizer.step()
    correct += (scores.argmax(1) == labels).sum().item()
