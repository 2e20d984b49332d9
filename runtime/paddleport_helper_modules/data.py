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

from .randomness import _drawing_from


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

    def __init__(self, data_source: Any, *, num_samples: int | None = None, generator: Any = None) -> None:
        self.data_source, self.num_samples, self.generator = data_source, num_samples, generator

    def __iter__(self) -> Iterator[int]:
        size = len(self.data_source)
        for count in (*[size] * (len(self) // size), len(self) % size):
            with _drawing_from(self.generator):
                order = paddle.randperm(size).tolist()
            yield from order[:count]

    def __len__(self) -> int:
        return self.num_samples or len(self.data_source)


class SubsetRandomSampler(paddle.io.Sampler):
    def __init__(self, indices: Any, generator: Any = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        with _drawing_from(self.generator):
            return iter([self.indices[each] for each in paddle.randperm(len(self)).tolist()])

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(paddle.io.Sampler):
    def __init__(self, weights: Any, num_samples: int, replacement: bool = True, generator: Any = None) -> None:
        self.weights = paddle.to_tensor(np.asarray(weights, "float64"))
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        with _drawing_from(self.generator):
            return iter(paddle.multinomial(self.weights, self.num_samples, self.replacement).tolist())

    def __len__(self) -> int:
        return self.num_samples


def random_split(dataset: Any, lengths: Any, generator: Any) -> Any:
    with _drawing_from(generator):
        return paddle.io.random_split(dataset, lengths)


class DataLoader(paddle.io.DataLoader):
    """Paddle's loads in a thread that races the program for random numbers, and converts what `collate_fn` returns."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        *,
        collate_fn: Any = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        generator: Any = None,
    ) -> None:
        if sampler is None:
            sampler = RandomSampler(dataset, generator=generator) if shuffle else paddle.io.SequenceSampler(dataset)
        if batch_sampler is None:
            batch_sampler = paddle.io.BatchSampler(sampler=sampler, batch_size=batch_size, drop_last=bool(drop_last))
        super().__init__(dataset, batch_sampler=batch_sampler, collate_fn=collate_fn or default_collate)
        self.__dict__.update(sampler=sampler, batch_size=batch_size, drop_last=drop_last, pin_memory=pin_memory)

    def __iter__(self) -> Iterator[Any]:
        return map(self._load, self.batch_sampler)

    def _load(self, indices: list[int]) -> Any:
        return self.collate_fn([self.dataset[index] for index in indices])


class _Worker:
    """The state of a worker's process."""

    load: Any = None

    @classmethod
    def start(cls, load: Any, worker_init_fn: Any, seed: int, number: int) -> None:
        cls.load = staticmethod(load)
        paddle.set_device("cpu")
        for set_seed in (paddle.seed, random.seed, np.random.seed):
            set_seed((seed + number) % 2**32)
        if worker_init_fn:
            worker_init_fn(number)

    @classmethod
    def batch(cls, indices: list[int]) -> Any:
        return cls.load(indices)


class ParallelDataLoader(DataLoader):
    """With worker processes."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        *,
        worker_init_fn: Any = None,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(dataset, batch_size, shuffle, sampler, batch_sampler, **options)
        self.num_workers, self.worker_init_fn, self.prefetch_factor = num_workers, worker_init_fn, prefetch_factor or 2
        self.persistent_workers, self._workers = persistent_workers, list[ProcessPoolExecutor]()

    def __iter__(self) -> Iterator[Any]:
        if not self.num_workers:
            return super().__iter__()
        shared = self._load, self.worker_init_fn, paddle.core.default_cpu_generator().random()
        starts = (functools.partial(_Worker.start, *shared, number) for number in range(self.num_workers))
        workers = self._workers or [ProcessPoolExecutor(1, initializer=each) for each in starts]
        self._workers = workers if self.persistent_workers else []
        return self._from_workers(workers)

    def _from_workers(self, workers: list[ProcessPoolExecutor]) -> Iterator[Any]:
        pending: collections.deque[Any] = collections.deque()
        try:
            for indices, worker in zip(self.batch_sampler, itertools.cycle(workers)):
                pending.append(worker.submit(_Worker.batch, indices))
                if len(pending) > self.prefetch_factor * len(workers):
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
        finally:
            for worker in () if self.persistent_workers else workers:
                worker.shutdown(cancel_futures=True)
