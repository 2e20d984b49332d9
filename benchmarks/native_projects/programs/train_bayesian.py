"""Estimate a field's amplitude from a noisy measurement, with uncertainty from a Bayesian network."""

import argparse

import torch
import torch.nn as nn
import torch.optim as optim
import torchbnn as bnn

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--length", type=int, default=8, help="side of the measured field")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)


def measure(count):
    amplitude = torch.rand(count, 1)
    field = amplitude.view(-1, 1, 1, 1) * torch.randn(count, 1, args.length, args.length)
    return field, amplitude


prior = {"prior_mu": 0.0, "prior_sigma": 0.1}
model = nn.Sequential(
    bnn.BayesConv2d(in_channels=1, out_channels=6, kernel_size=3, padding=1, **prior),
    bnn.BayesBatchNorm2d(num_features=6, **prior),
    nn.ELU(),
    nn.AdaptiveAvgPool2d(2),
    nn.Flatten(),
    bnn.BayesLinear(in_features=24, out_features=16, **prior),
    nn.ELU(),
    bnn.BayesLinear(in_features=16, out_features=1, **prior),
)
fit, divergence = nn.MSELoss(), bnn.BKLLoss(reduction="mean")
optimizer = optim.SGD(model.parameters(), lr=0.05, momentum=0.8)

for step in range(6):
    field, amplitude = measure(args.batch_size)
    error, kl = fit(model(field), amplitude), divergence(model)
    optimizer.zero_grad()
    (error + 0.1 * kl).backward()
    optimizer.step()
    print(f"step {step}: MSE {error.item():.4f}, KL {kl.item():.4f}")

model.eval()
with torch.no_grad():
    field, amplitude = measure(args.batch_size)
    draws = torch.stack([model(field) for _ in range(8)])
    mean, spread = draws.mean(0), draws.std(0)
    bnn.utils.freeze(model)
    frozen = fit(model(field), amplitude)
print(f"RMSE {fit(mean, amplitude).sqrt().item():.4f}, spread {spread.mean().item():.4f}, one draw {frozen.item():.4f}")
