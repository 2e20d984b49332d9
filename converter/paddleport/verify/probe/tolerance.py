"""Telling rounding from a fault.

Rounding grows gradually, and a fault appears at once. So the error allowed is a fixed multiple of the dtype's
precision, or a multiple of the largest error accepted so far, whichever is more.
"""

from __future__ import annotations

from collections import deque

from .sketches import EPSILON, SINGLE_EPSILON

_ROUNDINGS = 400  # 5e-5 in single precision
_JUMP = 30
_MOST_ALLOWED = 0.1
_MOST_TERMS = 1000
_MOST_MAGNIFIED = 1e-3
# Past this, a value is reset to torch's, so that a chaotic computation cannot drift away.
_RESET_ROUNDINGS = 40


class Tolerance:
    def __init__(self) -> None:
        self.drift = 0.0
        self._coarsest = 0.0
        self._recent_sizes: deque[tuple[float, int]] = deque([(0.0, 1)], maxlen=8)  # each with its count of elements
        # Errors that were accepted as cancellation, by the value that had them: it may be read again much later.
        self._cancelled: dict[float, float] = {}
        self._magnified = 0.0

    def epsilon(self, dtype: str) -> float:
        """A result is no more precise than the coarsest dtype that may have gone into it."""
        self._coarsest = max(self._coarsest, EPSILON.get(dtype, SINGLE_EPSILON))
        return self._coarsest

    def allowed(self, dtype: str, edited: bool) -> float:
        """A statement that differs from its conversion is held to a tighter bound."""
        if edited:
            return min(max(8 * self.epsilon(dtype), 4 * self.drift), _MOST_ALLOWED)
        return min(max(_ROUNDINGS * self.epsilon(dtype), _JUMP * self.drift, 1e-9), _MOST_ALLOWED)

    def floor(self, dtype: str, size: float = 0.0, count: int = 1) -> float:
        """A difference of nearly equal values keeps the absolute error of its operands, and a sum adds those up."""
        terms = ((each, min(max(among / max(count, 1), 1), _MOST_TERMS)) for each, among in self._recent_sizes)
        floor = max(each * summed**0.5 for each, summed in terms) * (4 * self.epsilon(dtype) + self.drift)
        floor = max(floor, self._cancelled.get(size, 0.0), self._magnified)
        if floor > size * _ROUNDINGS * self.epsilon(dtype) > 0 and len(self._cancelled) < 10_000:
            self._cancelled[size] = floor
        return floor

    def note_normalised(self, dtype: str, size: float, distance: float, eps: float) -> None:
        """Normalising a constant gives only its rounding, divided by the root of `eps`. Later values inherit that."""
        rounding = self._recent_sizes[-1][0] * 16 * self.epsilon(dtype) / eps**0.5
        if size / 10 < distance < min(rounding, _MOST_MAGNIFIED):
            self._magnified = max(self._magnified, 4 * distance)

    def accept(self, relative: float, size: float, count: int) -> None:
        self.drift = max(self.drift, relative)
        self._recent_sizes.append((size, count))

    def needs_reset(self, dtype: str, relative: float) -> bool:
        return relative > _RESET_ROUNDINGS * self.epsilon(dtype)

    def allowed_in_gradients(self, dtype: str) -> float:
        """Rounding moves that share of values across a kink, such as ReLU's, and each flips a whole gradient."""
        return min(max(10 * max(self.drift, self.epsilon(dtype)) ** 0.5, 1e-6), 2 * _MOST_ALLOWED)

    def allowed_in_updates(self, optimizer: str) -> float:
        # LBFGS divides differences of gradients, and Muon iterates in bfloat16.
        return _MOST_ALLOWED if optimizer in ("LBFGS", "Muon") else max(2e-3, _JUMP * self.drift)
