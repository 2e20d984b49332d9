"""Writes the original's events and draws to a recording."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .frameworks import Framework
from .observer import Event, Observer
from .recording import Array, Key, Writer
from .sketches import Snapshot, block_means, sample

_SMALL_SAMPLE, _LARGE_SAMPLE = 2**11, 2**16
# Early occurrences get the large sample, until the recording is this long.
_DETAILED_OCCURRENCES, _DETAILED_BYTES = 4, 2**27


def is_seed(distribution: str, shape: Any) -> bool:
    """Loaders and samplers draw one integer to seed a generator, whose own draws are replayed anyway."""
    return distribution == "random" and not len(shape)


class Recorder(Observer):
    def __init__(
        self, framework: Framework, writer: Writer, steps: int | None, limit: int, stop: Callable[[], None]
    ) -> None:
        self._writer, self._steps, self._limit, self._stop = writer, steps, limit, stop
        self._tensor_sites: dict[Key, bool] = {}
        self.scopes: dict[str, Any] = {}
        self.stopped: tuple[Key, str] | None = None
        super().__init__(framework)

    def close_scope(self) -> None:
        """Note how often each statement with tensors ran, and how many draws there were."""
        runs = [[*site, self.counts[site]] for site, readable in self._tensor_sites.items() if readable]
        self.scopes[self.scope] = {"runs": runs, "draws": self.counts["draw"]}
        self._tensor_sites = {}

    def _sample_size(self, event: Event) -> int:
        if event.key[1] == "backward":
            return 2**62  # Paddle goes on from torch's gradients, so they are kept whole
        early = event.key[1] in ("value", "module") and event.key[-1] < _DETAILED_OCCURRENCES
        return _LARGE_SAMPLE if early and self._writer.size < _DETAILED_BYTES else _SMALL_SAMPLE

    def handle(self, event: Event) -> None:
        facts: dict[str, Any] = {}
        arrays: list[Array] = []
        size = self._sample_size(event)
        for label, item in event.items.items():
            if isinstance(item, Snapshot):
                facts[label] = {"dtype": item.dtype, "shape": item.values.shape, "tracked": item.requires_grad}
                arrays += [
                    sample(item.values, size),
                    block_means(item.values) if item.values.size > size else np.empty(0),
                ]
            elif isinstance(item, complex):
                facts[label] = {"number": [item.real, item.imag]}
            else:
                facts[label] = {"setting": item[0]} if item else {"unreadable": True}
        if event.key[1] == "value" and event.tensors:
            site = event.key[2:5]
            self._tensor_sites[site] = self._tensor_sites.get(site, True) and all(map(event.items.get, event.tensors))
        self._writer.write(event.key, facts, arrays)
        self._stop_if_done(event.key)

    def _stop_if_done(self, key: Key) -> None:
        # With no optimizer, a step has ended once the next loss is computed.
        done = key[2] + 1 if key[1] == "step" else key[2] if key[1] == "loss" and not self.counts["step"] else 0
        if self._steps and done >= self._steps and not self.scope:
            self.stopped = key, f"after {self._steps} step{'s' * (self._steps > 1)}"
        elif self._writer.size > self._limit and key[1] not in ("gradient", "before step"):
            self.stopped = key, f"when the recording reached {self._limit // 2**20} MiB"
        if self.stopped:
            self._stop()

    def draw(self, distribution: str, parameters: dict[str, float], drawn: Snapshot) -> None:
        if self.active:
            kind = "seed" if is_seed(distribution, drawn.values.shape) else "draw"
            facts = {
                "distribution": distribution,
                "parameters": parameters,
                "shape": drawn.values.shape,
                "dtype": drawn.dtype,
            }
            values = np.packbits(drawn.values != 0) if distribution == "bernoulli" else drawn.values
            self._writer.write((self.scope, kind, self._next(kind)), facts, [values])
