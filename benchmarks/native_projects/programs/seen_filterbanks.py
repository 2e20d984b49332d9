"""Separate two sources by masking a learned analytic filterbank."""

import argparse

import torch
from asteroid_filterbanks import make_enc_dec, transforms
from torch import nn

FILTERS = 32


class Separator(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder, self.decoder = make_enc_dec("analytic_free", n_filters=FILTERS, kernel_size=16, stride=8)
        self.rnn = nn.LSTM(FILTERS // 2, 16, num_layers=2, dropout=0.1, batch_first=True)
        self.masks = nn.Linear(16, FILTERS)

    def forward(self, mixture):
        coded = self.encoder(mixture.unsqueeze(1))
        hidden, _ = self.rnn(torch.log1p(transforms.mag(coded)).transpose(1, 2))
        masks = self.masks(hidden).transpose(1, 2).reshape(len(mixture), 2, FILTERS // 2, -1).softmax(dim=1)
        return self.decoder(transforms.apply_mag_mask(coded.unsqueeze(1), masks))


def si_snr(estimate, target):
    scale = (estimate * target).sum(-1, keepdim=True) / target.pow(2).sum(-1, keepdim=True)
    signal = scale * target
    return 10 * torch.log10(signal.pow(2).sum(-1) / (estimate - signal).pow(2).sum(-1) + 1e-2).mean(-1)


def best_si_snr(estimates, sources):
    return torch.maximum(si_snr(estimates, sources), si_snr(estimates[:, [1, 0]], sources)).mean()


def make_sources(count, samples):
    tone = torch.sin(torch.rand(count, 1) * torch.arange(samples))
    return torch.stack([tone, 0.5 * torch.randn(count, samples)], dim=1)


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=3)
parser.add_argument("--length", type=int, default=256, help="samples in a clip, a multiple of 8")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

model = Separator()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for step in range(5):
    sources = make_sources(args.batch_size, args.length)
    loss = -best_si_snr(model(sources.sum(dim=1)), sources)
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 5)
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    sources = make_sources(args.batch_size, args.length)
    print(f"SI-SNR {best_si_snr(model(sources.sum(dim=1)), sources).item():.2f} dB")
