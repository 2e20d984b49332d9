"""DataLoader."""

from __future__ import annotations

import itertools
import multiprocessing
import os
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic

from ._utils.collate import default_collate, default_convert
from ._utils.fetch import Fetcher
from ._utils.worker import Failure, Worker, WorkerInfo, get_worker_info
from .dataset import Dataset, IterableDataset, T_co
from .sampler import BatchSampler, RandomSampler, Sampler, SequentialSampler, batch_count, draw_seed

__all__ = [
    "BatchSampler",
    "DataLoader",
    "Dataset",
    "IterableDataset",
    "RandomSampler",
    "Sampler",
    "SequentialSampler",
    "_BaseDataLoaderIter",
    "_InfiniteConstantSampler",
    "_MultiProcessingDataLoaderIter",
    "_SingleProcessDataLoaderIter",
    "default_collate",
    "default_convert",
    "get_worker_info",
]

_FIXED = ("batch_size", "batch_sampler", "sampler", "drop_last", "dataset", "persistent_workers")


class _InfiniteConstantSampler(Sampler[None]):
    def __iter__(self) -> Iterator[None]:
        return itertools.repeat(None)


class DataLoader(Generic[T_co]):
    """Batches always come in order and in ordinary memory: `in_order` and `pin_memory` only ever affect speed."""

    _iterator: _BaseDataLoaderIter | None = None
    __initialized = False

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: Any = None,
        generator: Any = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        if min(num_workers, timeout, prefetch_factor or 0) < 0:
            raise ValueError("num_workers, timeout and prefetch_factor should be non-negative")
        if not num_workers and (prefetch_factor is not None or persistent_workers or multiprocessing_context):
            raise ValueError("prefetch_factor, persistent_workers and multiprocessing_context need num_workers > 0")
        streams = isinstance(dataset, IterableDataset)
        if streams and (shuffle or sampler is not None or batch_sampler is not None):
            raise ValueError("DataLoader with IterableDataset: expected unspecified shuffle, sampler and batch_sampler")
        if sampler is not None and shuffle:
            raise ValueError("sampler option is mutually exclusive with shuffle")
        if batch_sampler is not None:
            if batch_size != 1 or shuffle or sampler is not None or drop_last:
                raise ValueError("with batch_sampler, leave out batch_size, shuffle, sampler and drop_last")
            batch_size = None
        elif batch_size is None and drop_last:
            raise ValueError("drop_last needs batches, and batch_size=None makes none")
        if streams:
            sampler = _InfiniteConstantSampler()
        elif sampler is None:
            sampler = RandomSampler(dataset, generator=generator) if shuffle else SequentialSampler(dataset)
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if isinstance(multiprocessing_context, str):
            multiprocessing_context = multiprocessing.get_context(multiprocessing_context)
        self.dataset, self.sampler, self.batch_sampler = dataset, sampler, batch_sampler
        self.batch_size, self.drop_last, self.generator = batch_size, drop_last, generator
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        self.collate_fn = collate_fn
        self.num_workers, self.timeout, self.worker_init_fn = num_workers, timeout, worker_init_fn
        self.prefetch_factor = 2 if num_workers and prefetch_factor is None else prefetch_factor
        self.multiprocessing_context, self.persistent_workers = multiprocessing_context, persistent_workers
        self.pin_memory, self.pin_memory_device, self.in_order = pin_memory, pin_memory_device, in_order
        self.__initialized = True

    def __setattr__(self, attr: str, val: Any) -> None:
        if self.__initialized and attr in _FIXED:
            raise ValueError(f"{attr} is fixed once a {type(self).__name__} is made")
        super().__setattr__(attr, val)

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler

    def _get_iterator(self) -> _BaseDataLoaderIter:
        return (_MultiProcessingDataLoaderIter if self.num_workers else _SingleProcessDataLoaderIter)(self)

    def __iter__(self) -> _BaseDataLoaderIter:
        if not self.persistent_workers:
            return self._get_iterator()
        if self._iterator is None or self._iterator._shutdown:
            self._iterator = self._get_iterator()
        else:
            self._iterator._reset(self)
        return self._iterator

    def __len__(self) -> int:
        if isinstance(self.dataset, IterableDataset):
            return batch_count(len(self.dataset), self.batch_size or 1, self.drop_last)  # type: ignore[arg-type]
        return len(self._index_sampler)


class _BaseDataLoaderIter:
    _shutdown = False

    def __init__(self, loader: DataLoader[Any]) -> None:
        self._dataset, self._index_sampler, self._num_yielded = loader.dataset, loader._index_sampler, 0
        self._sampler_iter: Iterator[Any] = iter(self._index_sampler)
        self._base_seed = draw_seed(loader.generator)
        self._fetcher = Fetcher(loader.dataset, loader._auto_collation, loader.collate_fn, loader.drop_last)

    def _reset(self, loader: DataLoader[Any], first_iter: bool = False) -> None:
        self._sampler_iter, self._num_yielded = iter(self._index_sampler), 0

    def _next_data(self) -> Any:
        raise NotImplementedError

    def __iter__(self) -> _BaseDataLoaderIter:
        return self

    def __next__(self) -> Any:
        batch = self._next_data()
        self._num_yielded += 1
        return batch

    def __len__(self) -> int:
        return len(self._index_sampler)


class _SingleProcessDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: DataLoader[Any]) -> None:
        super().__init__(loader)
        self._fetcher.restart()

    def _next_data(self) -> Any:
        return self._fetcher.fetch(next(self._sampler_iter))


def _stop_workers(workers: Iterable[Worker], awaited: deque[Worker], owner: int) -> None:
    if os.getpid() == owner:  # a forked process inherits this object, but not the workers
        for worker in workers:
            worker.stop(busy=worker in awaited)
        awaited.clear()


class _MultiProcessingDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: DataLoader[Any]) -> None:
        super().__init__(loader)
        self._persistent = loader.persistent_workers
        self._pool: list[Worker] = []
        self._awaited: deque[Worker] = deque()  # the worker that will deliver each of the next batches
        self._stop = weakref.finalize(self, _stop_workers, self._pool, self._awaited, os.getpid())
        context = loader.multiprocessing_context or multiprocessing
        for number in range(loader.num_workers):
            info = WorkerInfo(number, loader.num_workers, self._base_seed + number, loader.dataset)
            self._pool.append(Worker(context, info, self._fetcher, loader.worker_init_fn, loader.timeout))
        self._workers = [worker.process for worker in self._pool]
        self._reset(loader)

    def _reset(self, loader: DataLoader[Any], first_iter: bool = False) -> None:
        super()._reset(loader)
        while self._awaited:
            self._receive()
        for worker in self._pool:
            worker.restart()
        for worker in self._pool * (loader.prefetch_factor or 2):
            self._ask(worker)

    def _ask(self, worker: Worker) -> None:
        for index in itertools.islice(self._sampler_iter, 1):
            worker.ask(index)
            self._awaited.append(worker)

    def _receive(self) -> tuple[Worker, Any]:
        try:
            answer = self._awaited[0].answer()
        except BaseException:  # the stream may have stopped in the middle of a batch
            self._shutdown_workers()
            raise
        return self._awaited.popleft(), answer

    def _next_data(self) -> Any:
        while self._awaited:
            worker, answer = self._receive()
            failed = isinstance(answer, Failure)
            if failed and answer.kind is StopIteration and isinstance(self._dataset, IterableDataset):
                continue
            self._ask(worker)
            if failed:
                raise answer.error()
            return answer
        if not self._persistent:
            self._shutdown_workers()
        raise StopIteration

    def _shutdown_workers(self) -> None:
        self._shutdown = True
        self._stop()
