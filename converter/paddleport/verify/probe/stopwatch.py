"""The time of a training step, less the time spent on watching it."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from itertools import pairwise
from time import perf_counter


class Stopwatch:
    def __init__(self) -> None:
        # Seconds of watching, and the operations that each cost a little more than can be timed from inside.
        self.watching, self.operations = 0.0, 0
        self._laps: dict[str, list[tuple[float, int]]] = {"step": [], "backward": []}

    def lap(self, kind: str) -> None:
        if len(self._laps[kind]) < 10_000:
            self._laps[kind].append((perf_counter() - self.watching, self.operations))

    def seconds_per_step(self, per_operation: Callable[[], float]) -> float | None:
        """The median from one step to the next. What comes before the first is setting up."""
        laps = self._laps["step"] or self._laps["backward"]
        extra = per_operation() if laps[1:] else 0.0
        steps = [end - start - (after - before) * extra for (start, before), (end, after) in pairwise(laps)]
        return max(statistics.median(steps), 0.0) if steps else None
