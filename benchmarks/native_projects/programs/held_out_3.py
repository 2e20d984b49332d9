"""Compress tones with a multi-scale neural audio codec."""

import argparse

import torch
import torch.nn.functional as F
from snac import SNAC

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=2)
parser.add_argument("--length", type=int, default=128, help="samples")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

model = SNAC(
    sampling_rate=8000,
    encoder_dim=16,
    encoder_rates=[2, 2],
    decoder_dim=64,
    decoder_rates=[2, 2],
    attn_window_size=4,
    codebook_size=16,
    codebook_dim=4,
    vq_strides=[2, 1],
)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3, betas=(0.8, 0.99))
for step in range(3):
    tones = torch.sin(torch.rand(args.batch_size, 1, 1) * torch.arange(args.length))
    decoded, codes = model(tones)
    loss = F.l1_loss(decoded, tones)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}, {codes[0].unique().numel()} codes in use")
