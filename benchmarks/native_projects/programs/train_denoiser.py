"""Denoise tones with a network that works on resampled frequency bands."""

import argparse
import math

import julius
import torch
from torch import nn
from torch.nn import functional as F

RATE, BANDS = 8000, 4


class Denoiser(nn.Module):
    def __init__(self):
        super().__init__()
        self.up, self.down = julius.ResampleFrac(1, 2), julius.ResampleFrac(2, 1)
        self.bands = julius.SplitBands(2 * RATE, n_bands=BANDS)
        self.net = nn.Sequential(
            julius.FFTConv1d(BANDS, 16, kernel_size=33, padding=16), nn.GLU(dim=1), nn.Conv1d(8, BANDS, 1), nn.Sigmoid()
        )

    def forward(self, noisy):
        scale = noisy.std(dim=-1, keepdim=True) + 1e-3
        bands = self.bands(self.up(noisy / scale)).permute(1, 0, 2)
        return scale * self.down((bands * self.net(bands)).sum(1))


def tones(count, samples):
    time = torch.arange(samples) / RATE
    clean = torch.sin(2 * math.pi * (100 + 300 * torch.rand(count, 1)) * time)
    return clean + julius.highpass_filter(torch.randn(count, samples), cutoff=0.1), clean


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=400, help="samples in a clip")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

model = Denoiser()
optimizer = torch.optim.RMSprop(model.parameters(), lr=2e-3, momentum=0.5)
scheduler = torch.optim.lr_scheduler.ExponentialLR(optimizer, gamma=0.9)
history = []
for _ in range(5):
    noisy, clean = tones(args.batch_size, args.length)
    loss = F.l1_loss(model(noisy), clean)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    history.append(loss.detach())
print("losses", [round(value, 4) for value in torch.stack(history).tolist()])

model.eval()
with torch.no_grad():
    noisy, clean = tones(args.batch_size, args.length)
    snr = 10 * torch.log10(clean.square().sum(-1) / (model(noisy) - clean).square().sum(-1))
print(f"SNR {float(snr.mean()):.2f} dB")
