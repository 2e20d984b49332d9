"""Loading batches as torch does."""

import collections
import functools
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import paddle


def default_collate(batch: Any) -> Any:
    """Paddle's gives arrays, and takes no named tuple."""
    first = batch[0]
    if isinstance(first, (str, bytes)):
        return batch
    if isinstance(first, Mapping):
        return {key: default_collate([each[key] for each in batch]) for key in first}
    if isinstance(first, Sequence):
        fields = [default_collate(each) for each in zip(*batch, strict=True)]
        return type(first)(*fields) if hasattr(first, "_fields") else fields
    return paddle.stack(list(batch)) if paddle.is_tensor(first) else paddle.to_tensor(np.stack(batch))


class RandomSampler(paddle.io.Sampler):
    """Paddle's takes its order from NumPy's generator, which `paddle.seed` does not set."""

    def __init__(self, data_source: Any, *, num_samples: int | None = None) -> None:
        self.data_source, self.num_samples = data_source, num_samples

    def __iter__(self) -> Iterator[int]:
        size = len(self.data_source)
        for count in (*[size] * (len(self) // size), len(self) % size):
            yield from paddle.randperm(size).tolist()[:count]

    def __len__(self) -> int:
        return self.num_samples or len(self.data_source)


_worker: dict[str, Any] = {}


def _start_worker(dataset: Any, collate_fn: Any, start: Any, seed: int, number: int) -> None:
    _worker.update(dataset=dataset, collate_fn=collate_fn)
    paddle.set_device("cpu")
    for set_seed in (paddle.seed, random.seed, np.random.seed):
        set_seed((seed + number) % 2**32)
    if start:
        start(number)


def _load(indices: list[int], dataset: Any = None, collate_fn: Any = None) -> Any:
    dataset, collate_fn = (dataset, collate_fn) if collate_fn else _worker.values()
    return collate_fn([dataset[index] for index in indices])


class DataLoader(paddle.io.DataLoader):
    """Paddle's loads in a thread that races the program for random numbers, and converts what `collate_fn` returns."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Any = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        *,
        worker_init_fn: Any = None,
    ) -> None:
        if sampler is None:
            sampler = RandomSampler(dataset) if shuffle else paddle.io.SequenceSampler(dataset)
        if batch_sampler is None:
            batch_sampler = paddle.io.BatchSampler(sampler=sampler, batch_size=batch_size, drop_last=bool(drop_last))
        super().__init__(dataset, batch_sampler=batch_sampler, collate_fn=collate_fn or default_collate)
        vars(self).update(sampler=sampler, batch_size=batch_size, drop_last=drop_last, pin_memory=pin_memory)
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn

    def __iter__(self) -> Iterator[Any]:
        if not self.num_workers:
            return map(functools.partial(_load, dataset=self.dataset, collate_fn=self.collate_fn), self.batch_sampler)
        shared = self.dataset, self.collate_fn, self.worker_init_fn, paddle.core.default_cpu_generator().random()
        starts = (functools.partial(_start_worker, *shared, number) for number in range(self.num_workers))
        return self._from_workers([ProcessPoolExecutor(1, initializer=each) for each in starts])

    def _from_workers(self, workers: list[ProcessPoolExecutor]) -> Iterator[Any]:
        pending: collections.deque[Any] = collections.deque()
        try:
            for indices, worker in zip(self.batch_sampler, itertools.cycle(workers)):
                pending.append(worker.submit(_load, indices))
                if len(pending) > 2 * len(workers):
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
        finally:
            for worker in workers:
                worker.shutdown(cancel_futures=True)
