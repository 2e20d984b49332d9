"""Datasets, samplers and collation, in the main process and in workers."""
import collections
import os
import time

import numpy as np
import torch
from torch.utils import data
from torch.utils.data.dataloader import default_collate
from torch.utils.data.distributed import DistributedSampler

Point = collections.namedtuple("Point", "x name")


class Samples(data.Dataset):
    def __len__(self):
        return 7

    def __getitem__(self, i):
        half = torch.full((2,), i, dtype=torch.bfloat16)
        return {"a": np.full(2, i, np.float32), "p": Point(i / 2, str(i)), "t": (half, i > 2, np.int32(i))}


class Stream(data.IterableDataset):
    def __iter__(self):
        info = data.get_worker_info()
        return iter(range(5) if info is None else range(info.id * 10, info.id * 13 + 3))


class Faulty(data.Dataset):
    def __init__(self, fault):
        self.fault = fault

    def __len__(self):
        return 4

    def __getitem__(self, i):
        return self.fault() if i == 2 else i


class Seeds(data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, i):
        return torch.rand(()), np.random.rand(), torch.initial_seed() == data.get_worker_info().seed


def outcome(loader):
    seen = []
    try:
        seen.extend(loader)
    except Exception as error:
        return type(error).__name__
    return seen


def seeded():
    torch.manual_seed(1)
    loader = data.DataLoader(Seeds(), 2, num_workers=2)
    return [torch.cat(column) for column in zip(*loader, *loader)]


pairs = data.TensorDataset(torch.arange(10.0).reshape(5, 2), torch.arange(5))
persistent = data.DataLoader(pairs, 2, num_workers=2, persistent_workers=True)
next(iter(persistent))
parts = data.random_split(range(11), [0.3, 0.3, 0.4], generator=torch.Generator().manual_seed(0))
first, second = seeded(), seeded()
result = {
    "map": [list(data.DataLoader(Samples(), 3, num_workers=workers)) for workers in (0, 2)],
    "stream": [list(data.DataLoader(Stream(), 2, num_workers=n, drop_last=drop)) for n, drop in ((0, False), (2, False), (2, True))],
    "unbatched": list(data.DataLoader(Samples(), None))[1],
    "persistent": [list(persistent), list(persistent), len(persistent)],
    "faults": [
        outcome(data.DataLoader(Faulty(lambda: {}[0]), num_workers=1)),
        "Error" in outcome(data.DataLoader(Faulty(lambda: os._exit(0)), num_workers=1, timeout=0.5)),
        outcome(data.DataLoader(Faulty(lambda: time.sleep(1)), num_workers=1, timeout=0.3)),
        outcome(data.DataLoader([torch.ones(1), torch.ones(2)], 2)),
        outcome(data.DataLoader([None], 1)),
    ],
    "seeds": [[torch.equal(a, b), len(set(a.tolist()))] for a, b in zip(first, second)],
    "split": [[len(part) for part in parts], sorted(item for part in parts for item in part)],
    "shuffled": sorted(torch.cat(list(data.DataLoader(range(9), 4, shuffle=True))).tolist()),
    "weighted": list(data.WeightedRandomSampler([0, 1, 0], 3)),
    "lengths": [len(list(data.RandomSampler(range(3), replace, 40))) for replace in (True, False)],
    "ranks": [list(DistributedSampler(range(7), 3, 2, shuffle=False, drop_last=drop)) for drop in (False, True)],
    "combined": [(pairs + pairs)[-3], data.Subset(pairs, [4, 1])[0], pairs[1:3], data.StackDataset(a=pairs, b=range(5))[2]],
    "collate": default_collate([[1, 2.0, b"x"], [3, 4.0, b"y"]]),
}
