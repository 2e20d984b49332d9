"""Identify a noisy linear system whose step is orthogonal and whose noise is positive definite."""

import argparse

import geotorch
import torch
import torch.nn.utils.parametrize as parametrize
from torch import nn

SIZE = 6


class System(nn.Module):
    def __init__(self):
        super().__init__()
        self.transition = nn.Linear(SIZE, SIZE, bias=False)
        self.precision = nn.Linear(SIZE, SIZE, bias=False)
        geotorch.orthogonal(self.transition, "weight")
        geotorch.positive_definite(self.precision, "weight")

    def forward(self, trajectory):
        state, predictions = trajectory[:, 0], []
        with parametrize.cached():
            for _ in range(trajectory.size(1) - 1):
                state = self.transition(state)
                predictions.append(state)
            error = torch.stack(predictions, dim=1) - trajectory[:, 1:]
            return 0.5 * ((error * self.precision(error)).sum(-1).mean() - torch.logdet(self.precision.weight))


def simulate(rotation, count, steps):
    states = [torch.randn(count, SIZE)]
    for _ in range(steps):
        states.append(states[-1] @ rotation.T + 0.05 * torch.randn(count, SIZE))
    return torch.stack(states, dim=1)


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=8)
parser.add_argument("--length", type=int, default=6, help="steps in a trajectory")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

generator = 0.2 * torch.randn(SIZE, SIZE)
rotation = torch.matrix_exp(generator - generator.T)
model = System()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for step in range(5):
    loss = model(simulate(rotation, args.batch_size, args.length))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    weight = model.transition.weight
    print("orthogonal:", torch.allclose(weight.T @ weight, torch.eye(SIZE), atol=1e-4))
    print(f"test loss {model(simulate(rotation, args.batch_size, args.length)).item():.4f}")
