"""What a profile holds in place of torch's events for single operations, which are not recorded.

A program can pass over them to find its own labels. One that picks any of them out, or reads a count, stops: finding
nothing would look like an answer.
"""

from __future__ import annotations

import functools
from typing import Any, NoReturn

from ._core.errors import refuse
from ._core.registry import FUNCTIONS, METHODS
from ._tensor.aten_operators import composites

# Beside those of operators.
_OTHER_KEYS = (
    "autograd::engine::evaluate_function: Backward0", "torch::autograd::AccumulateGrad", "ProfilerStep*", "[memory]",
    "Optimizer.step#", "Optimizer.zero_grad#", "enumerate(DataLoader)#", "cudaLaunchKernel", "Memcpy", "Memset",
)  # fmt: skip
_SIGNS_OF_OTHER_KEYS = ("::", "Backward", "ProfilerStep", "Optimizer.", "enumerate(DataLoader)")


def refuse_read(what: str) -> NoReturn:
    why = "only the times of record_function blocks are recorded here; use paddle.profiler, or FlopCounterMode"
    refuse(f"reading {what} from torch.profiler", why)


class _Key:
    """Any test that its text would pass raises, since the operation may or may not have run."""

    def __init__(self, text: str) -> None:
        self._text = text

    def _unless(self, matches: bool, asked: Any) -> bool:
        return refuse_read(f"the events for {asked!r}") if matches else False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str) or other in labels:
            return other is self
        return self._unless(other == self._text or any(sign in other for sign in _SIGNS_OF_OTHER_KEYS), other)

    def __hash__(self) -> int:
        return hash(self._text)

    def __contains__(self, part: str) -> bool:
        return self._unless(part in self._text or (part not in labels and "::" in part), part)

    def startswith(self, prefix: Any) -> bool:
        return self._unless(self._text.startswith(prefix), prefix)

    def endswith(self, suffix: Any) -> bool:
        return self._unless(self._text.endswith(suffix), suffix)

    def lower(self) -> _Key:
        return _Key(self._text.lower())

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse_read("the name of an operation")

    def __str__(self) -> str:
        refuse_read("the name of an operation")


labels: set[str] = set()  # that the program has given to blocks


class Unrecorded:
    """It has no time of its own, so that sums and orders by time are those of the labels."""

    cpu_time_total = 0.0

    def __init__(self, key: str) -> None:
        self.key = self.name = _Key(key)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse_read(f"an operation's {name}")

    def __repr__(self) -> str:
        return "<an operation that was not recorded>"


@functools.cache
def unrecorded() -> list[Unrecorded]:
    """One for each key, so that a dict or a set of keys raises too."""
    parts = (each for first, later in composites().values() for each in (*first, *later))
    names = sorted({*FUNCTIONS, *METHODS, *composites(), *parts})
    return [*map(Unrecorded, (*(f"aten::{name}" for name in names), *_OTHER_KEYS))]
