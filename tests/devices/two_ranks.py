"""A torch program: two processes train on a card each with "nccl", or on the CPU with "gloo"."""

import pickle
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn


def train(rank, sets_device):
    on_cards = torch.cuda.is_available()
    dist.init_process_group("nccl" if on_cards else "gloo", "tcp://127.0.0.1:29500", rank=rank, world_size=2)
    dist.barrier()
    if on_cards and sets_device:
        torch.cuda.set_device(rank)
    device = "cpu" if not on_cards else "cuda" if sets_device else rank
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Linear(4, 1))
    for parameter in model.parameters():
        parameter.data = torch.arange(parameter.numel()).add(rank + 1).sin().view_as(parameter)
    model = nn.parallel.DistributedDataParallel(model.to(device), [rank] if on_cards else None)
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for step in range(2):
        optimizer.zero_grad()
        loss = model(torch.arange(15.0).view(5, 3).mul(rank + step + 1).cos().to(device)).square().mean()
        loss.backward()
        optimizer.step()
    dist.all_reduce(total := loss.detach().clone(), group=dist.new_group([0, 1]))
    dist.all_gather(losses := [torch.empty_like(total) for _ in range(2)], loss.detach())
    dist.all_gather_object(names := [None, None], f"rank {rank}")
    tensors = [total, *losses, *model.parameters()]
    assert {str(each.device) for each in tensors} == {f"cuda:{rank}" if on_cards else "cpu"}
    Path(f"rank{rank}").write_bytes(pickle.dumps([names, torch.cat([each.flatten() for each in tensors]).tolist()]))
    dist.destroy_process_group()


if __name__ == "__main__":
    # One mode of the stand-in calls set_device, and the other only moves its tensors.
    torch.multiprocessing.spawn(train, (sys.argv[1] == "gpu",), 2)
