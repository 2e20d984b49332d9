"""For each output position along one axis, the input positions it is made from and their weights."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

_RADII = {"linear": 1, "cubic": 2, "lanczos": 3}


class Axis(NamedTuple):
    size: int
    length: int  # of the output
    scale: float | None  # a scale_factor that, rather than the sizes, places the samples
    align_corners: bool

    def step(self, real: Any) -> Any:
        """Input pixels per output pixel. Its rounding in `real` decides which pixel is nearest."""
        if self.align_corners:
            return real(self.size - 1) / real(self.length - 1) if self.length > 1 else real(0)
        return real(1 / self.scale) if self.scale else real(self.size) / real(self.length)


def nearest_positions(axis: Axis, exact: bool) -> Any:
    outputs = np.arange(axis.length) + (0.5 if exact else 0.0)
    return (outputs * axis.step(np.float32)).astype(np.float32).astype(np.int64).clip(0, axis.size - 1)


def cubic(distance: Any, a: float, where: Any = np.where) -> Any:
    """Keys' kernel, for distances from 0 to 2."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    return where(distance <= 1, near, (((distance - 5) * distance + 8) * distance - 4) * a)


def plain_taps(axis: Axis, family: str, real: Any) -> tuple[Any, Any]:
    outputs, step = np.arange(axis.length, dtype=real), axis.step(real)
    centres = outputs * step if axis.align_corners else (outputs + real(0.5)) * step - real(0.5)
    if family == "linear":
        centres = centres.clip(0)
    radius = _RADII[family]
    positions = np.floor(centres)[:, None] + np.arange(1 - radius, radius + 1)
    distances = abs(positions - centres[:, None])
    weights = 1 - distances if family == "linear" else cubic(distances, -0.75)
    return positions.astype(np.int64).clip(0, axis.size - 1), weights


def antialiased_taps(axis: Axis, family: str, real: Any) -> tuple[Any, Any]:
    """The kernel is stretched when shrinking, and renormalised where the border cuts it."""
    step, radius = axis.step(real), _RADII[family]
    stretch = max(float(step), 1.0)
    centres = ((np.arange(axis.length) + 0.5) * step).astype(real).astype(np.float64)[:, None]
    starts = (centres - radius * stretch + 0.5).astype(np.int64).clip(0)
    ends = (centres + radius * stretch + 0.5).astype(np.int64).clip(None, axis.size)
    positions = starts + np.arange(max((ends - starts).max(), 1))
    distances = abs(positions + 0.5 - centres) / stretch
    if family == "lanczos":
        weights = np.sinc(distances) * np.sinc(distances / radius)
    else:
        weights = 1 - distances if family == "linear" else cubic(distances, -0.5)
    weights = np.where((positions < ends) & (distances < radius), weights, 0.0)
    totals = weights.sum(1, keepdims=True)
    return np.minimum(positions, ends - 1).clip(0), weights / np.where(totals == 0, 1, totals)


def fixed_point_matrix(positions: Any, weights: Any, size: int) -> Any:
    """Input by output. torch resizes bytes with weights rounded to as many bits as fit in an int16."""
    matrix = np.zeros((size, len(positions)))
    np.add.at(matrix, (positions, np.arange(len(positions))[:, None]), weights)
    bits = next((bits for bits in range(22) if int(0.5 + matrix.max() * 2 ** (bits + 1)) >= 2**15), 22)
    return np.trunc(matrix * 2**bits + np.copysign(0.5, matrix)) / 2**bits
