"""Solve a Poisson equation on the square with a sine network and second derivatives from autograd."""

import argparse
import math

import torch
from siren import SIREN


def exact(points):
    return torch.sin(math.pi * points).prod(dim=-1, keepdim=True)


def laplacian(values, points):
    (gradient,) = torch.autograd.grad(values, points, torch.ones_like(values), create_graph=True)
    total = 0.0
    for axis in range(points.shape[-1]):
        second = torch.autograd.grad(gradient[:, axis].sum(), points, create_graph=True)[0]
        total = total + second[:, axis : axis + 1]
    return total


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=64)
    parser.add_argument("--length", type=int, default=12, help="grid points along a side")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)

    axis = torch.linspace(-1, 1, args.length)
    grid = torch.stack(torch.meshgrid(axis, axis, indexing="ij"), dim=-1).reshape(-1, 2)
    boundary = grid[grid.abs().max(dim=1).values > 0.999]
    model = SIREN([32, 32, 32], in_features=2, out_features=1, w0_initial=3.0)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

    for step in range(6):
        points = (2 * torch.rand(args.batch_size, 2) - 1).requires_grad_(True)
        residual = laplacian(model(points), points) + 2 * math.pi**2 * exact(points).detach()
        loss = 0.01 * torch.mean(residual**2) + torch.mean(model(boundary) ** 2)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(f"step {step}: loss {loss.item():.4e}")

    with torch.no_grad():
        error = torch.linalg.norm(model(grid) - exact(grid)) / torch.linalg.norm(exact(grid))
    print(f"relative L2 error {error.item():.4f}")


if __name__ == "__main__":
    main()
