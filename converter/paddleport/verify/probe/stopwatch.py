"""The time of a training step, less the time spent on watching it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from time import perf_counter
from typing import NamedTuple


class _Lap(NamedTuple):
    moment: float
    watching: float
    operations: int


class Stopwatch:
    def __init__(self) -> None:
        # Seconds of watching, and the operations that each cost a little more than can be timed from inside.
        self.watching, self.operations = 0.0, 0
        self._laps: dict[str, list[_Lap]] = {"step": [], "backward": []}

    def lap(self, kind: str) -> None:
        if len(self._laps[kind]) < 10_000:
            self._laps[kind].append(_Lap(perf_counter(), self.watching, self.operations))

    def step_time(self, per_operation: Callable[[], float]) -> tuple[float, bool] | None:
        """The median seconds from one step to the next, and whether that is only an upper bound.

        Where watching takes longer than the step, it also slows the step itself, by emptying the processor's caches.
        """
        laps = self._laps["step"] or self._laps["backward"]
        if not laps[1:]:
            return None
        extra, steps = per_operation(), []
        for start, end in pairwise(laps):
            watching = end.watching - start.watching + (end.operations - start.operations) * extra
            steps.append((max(end.moment - start.moment - watching, 1e-6), watching))
        seconds, watching = sorted(steps)[(len(steps) - 1) // 2]
        return seconds, watching > seconds
