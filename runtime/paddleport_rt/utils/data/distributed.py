"""Giving each process its own share of a dataset."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from ... import _functions as ops
from ... import distributed
from ...random import Generator
from .sampler import Sampler, T_co, batch_count

__all__ = ["DistributedSampler"]


class DistributedSampler(Sampler[T_co]):
    def __init__(
        self,
        dataset: Any,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        self.num_replicas = distributed.get_world_size() if num_replicas is None else num_replicas
        self.rank = distributed.get_rank() if rank is None else rank
        if not 0 <= self.rank < self.num_replicas:
            raise ValueError(f"rank {self.rank} is not between 0 and {self.num_replicas - 1}")
        self.dataset, self.shuffle, self.seed, self.drop_last, self.epoch = dataset, shuffle, seed, drop_last, 0
        self.num_samples = batch_count(len(dataset), self.num_replicas, drop_last)
        self.total_size = self.num_samples * self.num_replicas

    def __iter__(self) -> Iterator[T_co]:
        order: Any = range(len(self.dataset))
        if self.shuffle:
            order = ops.randperm(len(order), generator=Generator().manual_seed(self.seed + self.epoch)).tolist()
        return iter(list(itertools.islice(itertools.cycle(order), self.rank, self.total_size, self.num_replicas)))

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
