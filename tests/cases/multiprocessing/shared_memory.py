import os

import torch
import torch.multiprocessing as mp
from torch import nn


def train(rank, model, counts):
    counts[rank] += rank + 1
    if rank == 0:
        optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
        model(torch.ones(1, 2)).sum().backward()
        optimizer.step()


def double(inbox, outbox):
    for tensor in inbox.get():
        tensor *= 2
    outbox.put("done")


def fail(rank, how):
    if rank == 1:
        raise KeyError("lost") if how == "raise" else os._exit(3)


model = nn.Linear(2, 1)
nn.init.ones_(model.weight), nn.init.zeros_(model.bias)
counts = torch.zeros(3, dtype=torch.long)
earlier_view = counts[1:]
result = [counts.is_shared(), counts.share_memory_().is_shared(), earlier_view.is_shared()]
mp.start_processes(train, (model.share_memory(), counts), nprocs=2, start_method="fork")
result += [counts, earlier_view, model.weight, model.bias]

context = mp.get_context("fork")
inbox, outbox = context.SimpleQueue(), context.SimpleQueue()
(worker := context.Process(target=double, args=(inbox, outbox))).start()
grid, scalar, other = torch.arange(6.0).view(2, 3), torch.tensor(4), nn.Linear(1, 1)
nn.init.ones_(other.weight)
inbox.put([grid[:, 1], scalar, torch.zeros(0, 2), other.state_dict()["weight"]])
result += [outbox.get(), grid, scalar, other.weight]
worker.join()

for how in ("raise", "exit"):
    try:
        mp.start_processes(fail, (how,), nprocs=2, start_method="fork")
    except mp.ProcessRaisedException as error:
        result += [error.error_index, "KeyError: 'lost'" in str(error)]
    except mp.ProcessExitedException as error:
        result += [error.error_index, error.exit_code]
