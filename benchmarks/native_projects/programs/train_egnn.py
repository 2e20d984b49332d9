"""Predict the energy of small clusters of atoms with an equivariant graph network."""

import argparse

import torch
from egnn_pytorch import EGNN_Network
from torch import nn

ELEMENTS, WIDTH = 5, 16


class EnergyModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.network = EGNN_Network(
            depth=2, dim=WIDTH, num_tokens=ELEMENTS, num_nearest_neighbors=4, fourier_features=2, dropout=0.1
        )
        self.readout = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Softplus(), nn.Linear(WIDTH, 1))

    def forward(self, atoms, positions, mask):
        features, _ = self.network(atoms, positions, mask=mask)
        return (self.readout(features).squeeze(-1) * mask).sum(1) / mask.sum(1)


def clusters(count, size, device):
    atoms = torch.randint(0, ELEMENTS, (count, size))
    positions = torch.randn(count, size, 3)
    mask = torch.arange(size) < torch.randint(size - 2, size + 1, (count, 1))
    pairs = torch.triu(mask.unsqueeze(1) & mask.unsqueeze(2), diagonal=1)
    energy = torch.where(pairs, torch.exp(-torch.cdist(positions, positions)), 0.0).sum((1, 2)) / size
    return [tensor.to(device) for tensor in (atoms, positions, mask, energy)]


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=10, help="atoms in the largest cluster")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

model = EnergyModel().to(device)
criterion = nn.SmoothL1Loss()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
for step in range(5):
    *inputs, energy = clusters(args.batch_size, args.length, device)
    loss = criterion(model(*inputs), energy)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step}: loss {loss.item():.5f}")

model.eval()
with torch.no_grad():
    *inputs, energy = clusters(args.batch_size, args.length, device)
    errors = (model(*inputs) - energy).abs().cpu().numpy()
print(f"MAE {errors.mean():.5f}")
