"""Unmix non-negative spectra with multiplicative updates."""

import argparse

import torch
from torchnmf.metrics import beta_div
from torchnmf.nmf import NMF
from torchnmf.trainer import BetaMu

COMPONENTS = 4

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=12)
parser.add_argument("--length", type=int, default=40, help="channels in a spectrum")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

channels = torch.linspace(0, 1, args.length)
peaks = torch.exp(-((channels - torch.rand(COMPONENTS, 1)) ** 2) / 0.01)
counts = torch.poisson(20 * torch.rand(args.batch_size, COMPONENTS) @ peaks + 1)

model = NMF(counts.shape, rank=COMPONENTS)
optimizer = BetaMu(model.parameters(), beta=1, l1_reg=0.01)


def closure():
    optimizer.zero_grad()
    return counts, model()


for step in range(6):
    optimizer.step(closure)
    with torch.no_grad():
        print(f"step {step}: divergence {beta_div(model(), counts, 1).item():.3f}")

with torch.no_grad():
    error = torch.norm(model() - counts) / torch.norm(counts)
    match = torch.cosine_similarity(model.W.t().unsqueeze(1), peaks.unsqueeze(0), dim=-1).amax(dim=0)
print(f"relative error {error.item():.4f}, similarity to the true peaks {match.mean().item():.3f}")
