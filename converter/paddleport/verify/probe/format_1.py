"""Bounds for a recording of format 1, which does not say how its values were computed.

They are estimated from the values that came before, so they are looser than those of a new recording.
"""

from __future__ import annotations

from collections import deque

from . import sketches, tolerance
from .recording import Array
from .tolerance import ROUNDINGS, Bound

_JUMP = 30
_MOST_ALLOWED, _MOST_TERMS, _MOST_MAGNIFIED = 0.1, 1000, 1e-3


class EstimatedBounds:
    def __init__(self) -> None:
        self._drift = self._coarsest = self._magnified = 0.0
        self._recent_sizes: deque[tuple[float, int]] = deque([(0.0, 1)], maxlen=8)  # each with its count of elements

    def _epsilon(self, dtype: str) -> float:
        self._coarsest = max(self._coarsest, sketches.epsilon(dtype))
        return self._coarsest

    def _relative(self, dtype: str) -> float:
        return min(max(ROUNDINGS * self._epsilon(dtype), _JUMP * self._drift, 1e-9), _MOST_ALLOWED)

    def _floor(self, dtype: str, count: int) -> float:
        """A difference of nearly equal values keeps the absolute error of its operands, and a sum adds those up."""
        terms = (size * min(max(among / max(count, 1), 1), _MOST_TERMS) ** 0.5 for size, among in self._recent_sizes)
        return max(max(terms) * (4 * self._epsilon(dtype) + self._drift), self._magnified)

    def for_tensor(self, dtype: str, expected: Array, actual: Array, count: int, eps: float | None) -> Bound:
        """`eps` is given for the output of a normalisation, which divides the rounding of a constant by its root."""
        size = sketches.typical_size(expected)
        if eps:
            distance = sketches.error(expected, actual, 1.0).absolute
            rounding = self._recent_sizes[-1][0] * 16 * self._epsilon(dtype) / eps**0.5
            if size / 10 < distance < min(rounding, _MOST_MAGNIFIED):
                self._magnified = max(self._magnified, 4 * distance)
        relative, floor = self._relative(dtype), self._floor(dtype, count)
        if (found := sketches.error(expected, actual, size, floor).relative) <= relative:
            self._drift = max(self._drift, found)
            self._recent_sizes.append((size, count))
        return Bound(relative, floor + relative * size)

    def for_number(self) -> Bound:
        return Bound(self._relative("float32"), self._floor("float32", 1))

    def about(self, kind: str, optimizer: str) -> dict[str, float]:
        """What a newer recording says of a backward pass or a step as a whole."""
        if kind == "backward":
            return {"bound": tolerance.gradient_bound(self._coarsest or sketches.SINGLE_EPSILON, self._drift)}
        return {"bound": _MOST_ALLOWED if optimizer in ("LBFGS", "Muon") else max(2e-3, _JUMP * self._drift)}
