"""A dataset opens its file once, and forked workers read from that handle at the same time."""
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch.utils.data import DataLoader

save_file({"z": torch.zeros(500_000), **{f"w{i}": torch.full((50_000,), float(i)) for i in range(32)}}, "w.safetensors")


class Rows:
    file = safe_open("w.safetensors", framework="pt")

    def __len__(self):
        return 320

    def __getitem__(self, i):
        return (self.file.get_tensor(f"w{i % 32}") != i % 32).sum()


result = sum(batch.sum() for batch in DataLoader(Rows(), batch_size=16, num_workers=2))
