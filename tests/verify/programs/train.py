import math
import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

WIDTH = 16


class RootMeanSquare(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.eps = 1e-3
        self.gain = nn.Parameter(torch.ones(width))

    def forward(self, x):
        mean_square = x.pow(2).mean(-1, keepdim=True)
        return x * torch.rsqrt(mean_square + self.eps) * self.gain


class Attention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.scale = (width // heads) ** -0.5
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, x):
        batch, length, width = x.shape
        q, k, v = self.qkv(x).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4).unbind(0)
        scores = q @ k.transpose(-2, -1) * self.scale
        hidden = torch.ones(length, length, dtype=torch.bool).triu(1)
        weights = scores.masked_fill(hidden, -1e9).softmax(-1)
        weights = F.dropout(weights, 0.1, self.training)
        mixed = (weights @ v).transpose(1, 2).reshape(batch, length, width)
        return self.out(mixed)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(1, WIDTH, 3, padding=1),
            nn.BatchNorm2d(WIDTH, momentum=0.2),
            nn.LeakyReLU(0.1),
            nn.MaxPool2d(2),
        )
        self.position = nn.Parameter(torch.randn(16, WIDTH) * 0.02)
        self.first_norm = RootMeanSquare(WIDTH)
        self.attention = Attention(WIDTH, 4)
        self.last_norm = nn.LayerNorm(WIDTH, eps=1e-4)
        self.drop = nn.Dropout(0.25)
        self.head = nn.Linear(WIDTH, 4)
        nn.init.normal_(self.head.weight, std=0.3)

    def forward(self, image):
        x = self.stem(image).flatten(2).transpose(1, 2)
        x = x + self.position
        x += self.attention(self.first_norm(x.clone()))
        gate = torch.sigmoid(x.roll(1, 1))
        x = F.gelu(x) * gate
        pooled = self.last_norm(x).mean(1)
        return self.head(self.drop(pooled))


def unused(x):
    return torch.flipud(x)


images = torch.from_numpy(np.random.default_rng().normal(size=(24, 1, 8, 8))).float()
labels = torch.randint(4, (24,))
loader = DataLoader(TensorDataset(images, labels), batch_size=8, shuffle=True, num_workers=1)
model = Net()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2, betas=(0.9, 0.99), eps=1e-8, weight_decay=0.1)
schedule = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
average = torch.zeros(4, WIDTH)
for _ in range(2):
    for batch, target in loader:
        noisy = batch + random.random() * torch.rand_like(batch)
        logits = model(noisy)
        penalty = logits.logsumexp(1).square().mean()
        loss = F.cross_entropy(logits, target, label_smoothing=0.1) + 0.05 * penalty
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
        schedule.step()
        with torch.no_grad():
            average.lerp_(model.head.weight, 0.3)
model.eval()
predicted = model(images).argmax(1)
accuracy = (predicted == labels).float().mean().item()
print(f"{accuracy:.2f} {math.exp(loss.item()):.2f} {average.norm():.3f}")
