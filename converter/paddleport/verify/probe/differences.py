"""How one of the conversion's values differs from its record, if by more than rounding."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from . import sketches
from .recording import Array
from .sketches import Error, Snapshot
from .tolerance import Tolerance

Facts = dict[str, Any]


class Recorded(NamedTuple):
    facts: Facts
    sample: Array
    blocks: Array


def _sides(actual: Any, expected: Any) -> str:
    return f"{actual!s} on Paddle and {expected!s} on torch"


def same_setting(expected: Any, actual: Any) -> bool:
    if isinstance(expected, str) or isinstance(actual, str):
        return bool(expected == actual)
    if len(expected) != len(actual):  # 3 and (3, 3) say the same
        return set(expected) == set(actual)
    return all(a == b or math.isclose(a, b, rel_tol=1e-6) for a, b in zip(expected, actual))


def in_setting(expected: Any, actual: Any) -> str | None:
    if same_setting(expected, actual):
        return None
    shown = (each if isinstance(each, str) else ", ".join(f"{n:g}" for n in each) for each in (actual, expected))
    return f"is {_sides(*shown)}"


def in_form(expected: Facts, item: Any) -> str | None:
    """Whether it is a tensor at all, and its dtype and shape."""
    form = f"{expected['dtype']} {expected['shape']}" if "dtype" in expected else "no tensor"
    actual = f"{item.dtype} {list(item.values.shape)}" if isinstance(item, Snapshot) else "no tensor"
    return None if form == actual else f"is {_sides(actual, form)}"


def in_number(expected: complex, actual: complex, tolerance: Tolerance, edited: bool) -> str | None:
    exact = expected.real % 1 == 0 == actual.real % 1
    floor = 0 if edited or exact else tolerance.floor("float32", abs(expected))
    found = sketches.error(np.array([expected]), np.array([actual]), 0, floor)
    if found.relative <= (0 if exact and abs(expected) < 2**20 else tolerance.allowed("float32", edited)):
        return None
    return f"is {_sides(*(f'{number if number.imag else number.real:.8g}' for number in (actual, expected)))}"


def _at(found: Error, place: str, actual: Array, expected: Array) -> str:
    return f"differs: {place} is {_sides(actual[found.position], expected[found.position])}"


def in_floats(
    expected: Recorded, item: Snapshot, tolerance: Tolerance, edited: bool, eps: float | None
) -> tuple[Error, str | None]:
    """An error that is accepted widens the tolerance. `eps` is given for the output of a normalisation."""
    actual, size = sketches.sample(item.values, expected.sample.size), sketches.typical_size(expected.sample)
    if eps:
        tolerance.note_normalised(item.dtype, size, float(np.abs(actual - expected.sample).max(initial=0)), eps)
    floor = tolerance.floor(item.dtype, size, item.values.size) * (not edited)
    found, where = sketches.error(expected.sample, actual, size, floor), ("one element", actual, expected.sample)
    if expected.blocks.size:
        blocks = sketches.block_means(item.values)
        if (in_blocks := sketches.error(expected.blocks, blocks, size, floor)).relative > found.relative:
            found, where = in_blocks, ("the mean of one block", blocks, expected.blocks)
    if found.relative > tolerance.allowed(item.dtype, edited):
        return found, _at(found, *where)
    tolerance.accept(found.relative, size, item.values.size)
    return found, None


def in_integers(expected: Recorded, item: Snapshot, tolerance: Tolerance, edited: bool) -> tuple[Error, str | None]:
    """Rounding can tip a rare comparison or argmax."""
    actual = sketches.sample(item.values, expected.sample.size)
    found = sketches.error(expected.sample, actual, 0.0)
    if found.unequal > (0 if edited or not tolerance.drift else actual.size // 10_000):
        return found, _at(found, "one element", actual, expected.sample)
    if expected.blocks.size and not found.unequal:
        blocks = sketches.block_means(item.values)
        if not np.allclose(expected.blocks, blocks, 0.01, 0.01):
            found = sketches.error(expected.blocks, blocks, 1.0)
            return found, _at(found, "the mean of one block", blocks, expected.blocks)
    return found, None


def in_update(
    before: tuple[Array, Array], after: tuple[Array, Array], dtype: str, allowed: float
) -> tuple[Error, str | None]:
    """Each pair is torch's sample of a parameter and Paddle's. The move shows a fault that the value would hide."""
    expected, actual = (now - then for now, then in zip(after, before))
    precision = sketches.EPSILON.get(dtype, sketches.SINGLE_EPSILON)
    floor = 4 * precision * float(np.nan_to_num(np.abs(after[0])).max(initial=0))
    found = sketches.error(expected, actual, sketches.typical_size(expected), floor)
    return found, _sides(actual[found.position], expected[found.position]) if found.relative > allowed else None


def in_gradient(expected: Recorded | None, item: Snapshot | None, floor: float) -> tuple[float, str]:
    """The distance as a share of the gradient's norm plus `floor`, and what to call it if that is too much."""
    if not item or not expected:
        size = sketches.norm(expected.sample) if expected else sketches.norm(item.values) if item else 0.0
        return size / (size + floor), f"is None on {'Paddle' if expected else 'torch'} only"
    if problem := in_form(expected.facts, item):
        return math.inf, problem
    actual = sketches.sample(item.values, expected.sample.size)
    if (np.isfinite(actual) != np.isfinite(expected.sample)).any():
        return math.inf, "has NaN or infinity in other places"
    return sketches.norm(actual - expected.sample) / (sketches.norm(expected.sample) + floor), "differs"
