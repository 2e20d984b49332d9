"""Forked workers make their batches on the CPU, after the parent has used a card."""

import torch
from torch.utils.data import DataLoader, Dataset

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Squares(Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return (torch.arange(3.0) + index) ** 2 + torch.rand(3) * 0, index


total, where = torch.zeros(3, device=device) + 1, set()
for values, indices in DataLoader(Squares(), 2, num_workers=2, pin_memory=device.type == "cuda"):
    where |= {values.device.type, indices.device.type}
    total += values.to(device, non_blocking=True).sum(0)
result = [total, sorted(where)]
