"""Reading one batch from a dataset."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..dataset import IterableDataset, fetch_many


@dataclass
class Fetcher:
    dataset: Any
    batched: bool
    collate_fn: Callable[[Any], Any]
    drop_last: bool
    stream: Iterator[Any] | None = None

    def restart(self) -> None:
        self.stream = iter(self.dataset) if isinstance(self.dataset, IterableDataset) else None

    def fetch(self, index: Any) -> Any:
        """Raises StopIteration at the end of an iterable dataset."""
        if self.stream is None:
            return self.collate_fn(fetch_many(self.dataset, index) if self.batched else self.dataset[index])
        if not self.batched:
            return self.collate_fn(next(self.stream))
        samples = list(itertools.islice(self.stream, len(index)))
        if len(samples) < len(index):
            self.stream = iter(())  # a dataset that is its own iterator might begin again
            if self.drop_last or not samples:
                raise StopIteration
        return self.collate_fn(samples)
