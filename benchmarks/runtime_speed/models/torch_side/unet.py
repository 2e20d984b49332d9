"""The U-Net of a diffusion model."""

import torch
import torch.nn.functional as F
from steps import inference
from torch import nn


class Residual(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.first = nn.Sequential(nn.GroupNorm(8, inputs), nn.SiLU(), nn.Conv2d(inputs, outputs, 3, padding=1))
        self.second = nn.Sequential(nn.GroupNorm(8, outputs), nn.SiLU(), nn.Conv2d(outputs, outputs, 3, padding=1))
        self.time, self.skip = nn.Linear(64, outputs), nn.Conv2d(inputs, outputs, 1)

    def forward(self, x, time):
        return self.second(self.first(x) + self.time(time)[:, :, None, None]) + self.skip(x)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem, self.head = nn.Conv2d(3, 32, 3, padding=1), nn.Conv2d(32, 3, 3, padding=1)
        self.down = nn.ModuleList([Residual(32, 32), Residual(32, 64), Residual(64, 128)])
        self.qkv = nn.Conv2d(128, 384, 1)
        self.up = nn.ModuleList([Residual(256, 64), Residual(128, 32), Residual(64, 32)])

    def forward(self, x, steps):
        angles = steps[:, None] * torch.exp(torch.arange(32) * -0.3)
        time, x, skips = torch.cat([angles.sin(), angles.cos()], -1), self.stem(x), []
        for block in self.down:
            skips.append(block(x, time))
            x = F.avg_pool2d(skips[-1], 2)
        q, k, v = self.qkv(x).flatten(2).chunk(3, dim=1)
        weights = torch.softmax(torch.bmm(q.transpose(1, 2), k) * 128**-0.5, dim=-1)
        x = x + torch.bmm(v, weights.transpose(1, 2)).view(x.shape)
        for block in self.up:
            x = block(torch.cat([F.interpolate(x, scale_factor=2.0), skips.pop()], 1), time)
        return self.head(x)


def infer():
    return inference(UNet(), torch.randn(4, 3, 64, 64), torch.rand(4) * 1000)
