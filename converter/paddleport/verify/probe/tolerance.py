"""Tolerances: how far a value may be from torch's through rounding alone, given how torch computed it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from . import sketches
from .recording import Array
from .sketches import SINGLE_EPSILON

ROUNDINGS = 400  # 5e-5 in single precision
# Paddle passes many constants to its kernels as float32, which leaves traces in double precision.
_LEAST = 1e-9
# Fewer values than this say little about their average error.
_MANY = 32


class Bound(NamedTuple):
    # An element may differ by this share of its size, plus `floor`.
    relative: float
    floor: float = 0.0
    # In half precision one element's rounding is as large as a small fault, so averages have bounds too: the root
    # mean square of the differences, and the share by which they scale all values alike.
    spread: float | None = None
    gain: float | None = None


def is_half(precision: float) -> bool:
    return precision > SINGLE_EPSILON


def exact_bound(dtype: str) -> Bound:
    """For a value that torch only moved, or that came from NumPy."""
    precision = sketches.epsilon(dtype)
    return Bound(precision if is_half(precision) else max(ROUNDINGS * precision, _LEAST))


def _finite_pairs(values: Array, shadow: Array) -> tuple[Array, Array]:
    values = values.astype(shadow.dtype, copy=False)
    noise = shadow - values
    if not np.isfinite(noise.sum()):
        is_finite = np.isfinite(noise)
        return values[is_finite], noise[is_finite]
    return values, noise


def measured_bound(dtype: str, values: Array, shadow: Array, precision: float) -> Bound:
    """The tolerance from the distance between torch's values and their shadow. A small tensor gets a wider margin."""
    with np.errstate(all="ignore"):
        values, noise = _finite_pairs(values, shadow)
        count, own = max(values.size, 1), sketches.epsilon(dtype)
        if not is_half(precision):
            relative, margin = max(ROUNDINGS * max(precision, own), _LEAST), 16 + 240 / count
        else:
            relative, margin = 3 * own if is_half(own) else precision / (1 if count >= _MANY else 4), 6 + 10 / count
        # `relative` already covers errors in proportion to an element's size, so `floor` covers only the rest.
        floor = margin * float(
            (np.abs(noise) - relative / (margin if is_half(precision) else 16) * np.abs(values)).max(initial=0)
        )
        if not is_half(precision):
            return Bound(relative, floor)
        kept = sketches.ordinary(values)
        values, noise = sketches.widened(values[kept]), sketches.widened(noise[kept])
    if values.size < _MANY or not (size := sketches.norm(values)):
        return Bound(relative, floor)
    # Where a few values make up most of the norm, the averages are theirs.
    weight, scatter = float(np.abs(values).max()) / size, sketches.norm(noise) / size
    spread = (precision * (0.25 + weight / 2) + 3 * scatter) * size / math.sqrt(values.size)
    gain = precision * (0.5 + weight / 2) + 2 * sketches.gain(values, noise) + 3 * scatter * weight
    return Bound(relative, floor, spread, gain)


def gradient_bound(precision: float, noise: float) -> float:
    """The tolerance of a gradient's norm.

    Rounding moves some values across a kink, such as 0 in ReLU, which changes their whole gradient.
    """
    return min(max(10 * max(noise, precision) ** 0.5, 1e-6), 0.2)


def update_bound(is_rough: bool) -> float:
    """`is_rough` is for half-precision steps, such as Muon's, and for LBFGS, which divides gradient differences."""
    return 0.1 if is_rough else 2e-3
