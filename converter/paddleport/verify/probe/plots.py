"""What the report draws: both loss curves, and the error by layer and step."""

from __future__ import annotations

from . import sketches
from .recording import Array, Key

_STEPS, _LOSSES, _ELEMENTS = 200, 10_000, 256


class Plots:
    def __init__(self) -> None:
        self.losses: list[list[float]] = []
        self.layer_errors: dict[str, dict[int, float]] = {}

    def add(self, key: Key, label: str, step: int, expected: Array, values: Array) -> None:
        if key[1] == "loss" and values.size == 1 and len(self.losses) < _LOSSES:
            self.losses.append([float(expected[0].real), float(values.item().real)])
        elif key[1] == "module" and label.startswith("output") and step < _STEPS:
            wanted, got = (
                sketches.sample(each, _ELEMENTS) for each in (expected, sketches.sample(values, expected.size))
            )
            error = sketches.error(wanted, got, sketches.typical_size(wanted)).relative
            steps = self.layer_errors.setdefault(key[2], {})
            steps[step] = max(steps.get(step, 0), min(error, 1e9))
