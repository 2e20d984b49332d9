"""A fixed-size summary of a tensor: a sample of its values, and block means that cover all of them."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .recording import Array

_BLOCKS = 256
# Masks fill with -1e9 or the dtype's minimum; such values say nothing about the scale of the rest.
_ORDINARY = 1e8

EPSILON = {"float64": 2.0**-52, "complex128": 2.0**-52, "float16": 2.0**-10, "bfloat16": 2.0**-7}
SINGLE_EPSILON = 2.0**-23


def epsilon(dtype: str) -> float:
    return EPSILON.get(dtype, SINGLE_EPSILON)


class Snapshot(NamedTuple):
    dtype: str
    values: Array
    # None where gradients are not being recorded.
    requires_grad: bool | None = None
    # On torch: the values as other rounding would have left them, and the epsilon of the coarsest dtype on the way.
    shadow: Array | None = None
    precision: float = 0.0


class Error(NamedTuple):
    """Where two sketches differ most. `relative` is against that value plus the tensor's typical size."""

    relative: float = 0.0
    absolute: float = 0.0
    position: int = 0


@lru_cache(256)
def _positions(size: int, count: int) -> Array:
    # The golden ratio spreads the sample over every axis, whatever the shape.
    return np.sort((np.arange(count) * 0.6180339887498949 % 1 * size).astype(np.int64))


def sample(values: Array, count: int) -> Array:
    flat = values.reshape(-1)
    return flat if flat.size <= count else flat[_positions(flat.size, count)]


def block_means(values: Array) -> Array:
    flat = values.reshape(-1)
    starts = np.linspace(0, flat.size, min(_BLOCKS, flat.size), endpoint=False).astype(np.int64)
    with np.errstate(all="ignore"):
        sums = np.add.reduceat(flat, starts, dtype=np.complex128 if flat.dtype.kind == "c" else np.float64)
    means: Array = sums / np.diff(starts, append=flat.size)
    return means


def ordinary(values: Array) -> Array:
    """A mask of the values that indicate the tensor's scale, which huge fill values do not."""
    mask: Array = np.abs(values) < np.float32(_ORDINARY)
    return mask


def widened(values: Array) -> Array:
    return values.astype(np.complex128 if values.dtype.kind == "c" else np.float64)


def _sizes(values: Array) -> Array:
    sizes = np.abs(widened(sample(values, 4096)))
    return sizes[sizes < _ORDINARY]


def typical_size(values: Array) -> float:
    sizes = _sizes(values)
    return float(np.sqrt(sizes @ sizes / sizes.size)) if sizes.size else 0.0


def lower_typical_size(values: Array) -> float:
    """The typical size, unless large values stand among many small ones, as prices do in a table of features."""
    if (typical := typical_size(values)) <= 1:
        return typical
    sizes = np.sort(_sizes(values))
    sizes = sizes[sizes > 0]
    return min(typical, max(4 * float(sizes[(sizes.size - 1) // 4]), 1))


def error(expected: Array, actual: Array, scale: float, floor: float = 0.0) -> Error:
    """Differences up to `floor` count as none."""
    if expected.tobytes() == actual.tobytes():
        return Error()
    if expected.dtype.kind not in "fc":
        first = int(np.argmax(expected != actual))
        return Error(np.inf, abs(float(expected[first]) - float(actual[first])), first)
    if expected.dtype == np.float16:
        expected, actual = expected.astype(np.float32), actual.astype(np.float32)
    with np.errstate(all="ignore"):
        distance = np.abs(actual - expected)
        relative = np.maximum(distance - floor, 0) / (np.abs(expected) + max(scale, 1e-30))
        if not np.isfinite(relative).all():
            same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
            relative = np.where(same, 0, np.where(np.isnan(relative), np.inf, relative))
    worst = int(relative.argmax())
    worst = worst if relative[worst] else int(np.nan_to_num(distance, posinf=0).argmax())
    return Error(float(relative[worst]), float(distance[worst]), worst)


def norm(values: Array) -> float:
    with np.errstate(all="ignore"):
        size = float(np.linalg.norm(values)) if values.dtype.itemsize > 2 else np.nan
    if 1e-15 < size < 1e15:
        return size
    return float(np.linalg.norm(np.nan_to_num(widened(values), nan=0, posinf=0, neginf=0)))


def gain(expected: Array, difference: Array) -> float:
    """The part of the difference that is a common factor.

    It is small for rounding errors, and large for a wrong scale.
    """
    return abs(complex(np.vdot(expected, difference))) / max(float(np.vdot(expected, expected).real), 1e-300)
