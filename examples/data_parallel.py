"""Data-parallel training in two CPU processes. Run it as it is, or through a launcher."""

import os

import numpy as np
import torch
import torch.distributed as dist
import torch.multiprocessing as mp
import torch.nn.functional as F
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset


def make_data(count=128):
    points = np.random.default_rng(0).normal(size=(count, 4))
    return TensorDataset(torch.from_numpy(points).float(), torch.from_numpy(points[:, 0] * points[:, 1] > 0).long())


def make_model(seed):
    """Weights come from NumPy, so that a run on torch and one on Paddle start alike."""
    model = nn.Sequential(nn.Linear(4, 16, bias=False), nn.BatchNorm1d(16), nn.ReLU(), nn.Linear(16, 2))
    rng = np.random.default_rng(seed)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.copy_(torch.from_numpy(rng.normal(0, 0.5, tuple(parameter.shape))))
    return model


def train(rank, world_size, epochs=5):
    model = make_model(seed=rank)
    # Made after the group, torch's first optimizer keeps gloo's threads alive, and they can abort the process at exit.
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
    dist.init_process_group("gloo", rank=rank, world_size=world_size)
    model = DistributedDataParallel(model)  # every process takes the first one's weights
    data = make_data()
    loader = DataLoader(data, batch_size=16, sampler=DistributedSampler(data, shuffle=False))
    for epoch in range(epochs):
        total = torch.zeros(())
        for points, labels in loader:
            optimizer.zero_grad()
            loss = F.cross_entropy(model(points), labels)
            loss.backward()
            optimizer.step()
            total += loss.detach()
        dist.all_reduce(total)
        if rank == 0:
            print(f"epoch {epoch}: loss {total.item() / len(loader) / world_size:.4f}")
    if rank == 0:
        torch.save(model.module.state_dict(), "data_parallel.pt")
    del model  # as the group's last holder, it can hang while it ends those threads
    dist.destroy_process_group()


if __name__ == "__main__":
    if "RANK" in os.environ:
        train(int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]))
    else:
        os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT="29500")
        mp.spawn(train, args=(2,), nprocs=2)
