"""Fit a density on a ring with an autoregressive normalizing flow."""

import argparse

import torch
from nflows import distributions, flows, transforms

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--length", type=int, default=3, help="dimensions")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

steps = []
for _ in range(2):
    steps.append(transforms.ReversePermutation(features=args.length))
    steps.append(transforms.MaskedAffineAutoregressiveTransform(features=args.length, hidden_features=8))
flow = flows.Flow(transforms.CompositeTransform(steps), distributions.StandardNormal(shape=[args.length]))
optimizer = torch.optim.Adam(flow.parameters(), lr=3e-3)
for step in range(4):
    points = torch.randn(args.batch_size, args.length)
    loss = -flow.log_prob(points / points.norm(dim=1, keepdim=True)).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}")

with torch.no_grad():
    print(f"mean radius {flow.sample(args.batch_size).norm(dim=1).mean().item():.4f}")
