"""How one of the conversion's values differs from its record, if by more than rounding."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from . import sketches, tolerance
from .recording import Array
from .sketches import Error, Snapshot
from .tolerance import Bound

Facts = dict[str, Any]

# With fewer elements, a gradient that rounding moved across a kink (as at 0 in ReLU) can look like a scaled one.
_ELEMENTS_FOR_GAIN = 64


class Recorded(NamedTuple):
    facts: Facts
    sample: Array
    blocks: Array

    @property
    def is_whole(self) -> bool:
        return not self.blocks.size


def sides(actual: Any, expected: Any) -> str:
    return f"{actual!s} on Paddle and {expected!s} on torch"


def measures(item: Snapshot, found: Error) -> Facts:
    return {"dtype": item.dtype, "shape": item.values.shape, "absolute": found.absolute, "relative": found.relative}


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
    return f"is {sides(*shown)}"


def in_form(expected: Facts, item: Any) -> str | None:
    """Whether it is a tensor at all, and its dtype and shape."""
    form = f"{expected['dtype']} {expected['shape']}" if "dtype" in expected else "no tensor"
    actual = f"{item.dtype} {list(item.values.shape)}" if isinstance(item, Snapshot) else "no tensor"
    return None if form == actual else f"is {sides(actual, form)}"


def in_number(expected: complex, actual: complex, bound: Bound) -> str | None:
    if expected == actual or (expected != expected and actual != actual):
        return None
    is_count = expected.real % 1 == 0 == actual.real % 1 and abs(expected) < 2**20
    if not is_count and abs(actual - expected) <= bound.relative * abs(expected) + bound.floor < math.inf:
        return None
    return f"is {sides(*(f'{number if number.imag else number.real:.8g}' for number in (actual, expected)))}"


def _at(found: Error, place: str, actual: Array, expected: Array) -> str:
    return f"differs: {place} is {sides(actual[found.position], expected[found.position])}"


def _on_average(expected: Array, actual: Array, bound: Bound) -> str | None:
    if bound.spread is None or bound.gain is None:
        return None
    kept = sketches.ordinary(expected)
    expected = sketches.widened(expected[kept])
    difference = sketches.widened(actual[kept]) - expected
    if (gain := sketches.gain(expected, difference)) > bound.gain:
        return f"differs: its elements are all off by a factor, of about {gain:.1%}"
    if (distance := sketches.norm(difference)) > bound.spread * math.sqrt(expected.size):
        return f"differs: its elements are off by {distance / (sketches.norm(expected) or 1):.1%} on average"
    return None


def in_floats(expected: Recorded, values: Array, bound: Bound) -> tuple[Error, str | None]:
    actual = sketches.sample(values, expected.sample.size)
    if expected.is_whole and actual.tobytes() == expected.sample.tobytes():
        return Error(), None
    scale = sketches.lower_typical_size(expected.sample)
    pairs = [("one element", actual, expected.sample)]
    if not expected.is_whole:
        pairs.append(("the mean of one block", sketches.block_means(values), expected.blocks))
    errors = [sketches.error(wanted, got, scale, bound.floor) for _, got, wanted in pairs]
    for found, pair in zip(errors, pairs):
        if found.relative > bound.relative:
            return found, _at(found, *pair)
    return max(errors), _on_average(expected.sample, actual, bound)


def without_rounding(expected: Array, values: Array, bound: Bound) -> Array:
    """torch's values, to continue with.

    A small element keeps Paddle's value if it passed only because its neighbours are large.
    """
    actual = values.reshape(-1)
    with np.errstate(all="ignore"):
        is_rounding = np.abs(actual - expected) <= np.float32(bound.relative) * np.abs(expected) + np.float64(
            bound.floor
        )
    return expected if is_rounding.all() else np.where(is_rounding, expected, actual)


def in_integers(expected: Recorded, values: Array, rare: float = 0.0) -> tuple[Error, str | None]:
    """`rare` is the fraction of elements that may differ because of a near-tie that was not recorded."""
    actual = sketches.sample(values, expected.sample.size)
    found = sketches.error(expected.sample, actual, 0.0)
    if found.relative and np.count_nonzero(actual != expected.sample) > rare * actual.size:
        return found, _at(found, "one element", actual, expected.sample)
    if not expected.is_whole and not found.relative:
        blocks = sketches.block_means(values)
        if not np.allclose(expected.blocks, blocks, 100 * rare, 100 * rare):
            found = sketches.error(expected.blocks, blocks, 1.0)
            return found, _at(found, "the mean of one block", blocks, expected.blocks)
    return found, None


def in_update(
    before: tuple[Array, Array], after: tuple[Array, Array], dtype: str, allowed: float
) -> tuple[Error, str | None]:
    """Compare how far a step moved a parameter, which shows faults that its value would hide.

    Each pair is (torch's, Paddle's).
    """
    expected, actual = (now - then for now, then in zip(after, before))
    floor = 4 * sketches.epsilon(dtype) * float(np.nan_to_num(np.abs(after[0]).max(initial=0)))
    found = sketches.error(expected, actual, sketches.typical_size(expected), floor)
    return found, sides(actual[found.position], expected[found.position]) if found.relative > allowed else None


def in_gradient(expected: Recorded | None, item: Snapshot | None, floor: float) -> tuple[float, str]:
    """The error relative to the gradient's norm plus `floor`, and the message to show if it is too large."""
    if not item or not expected:
        size = sketches.norm(expected.sample) if expected else sketches.norm(item.values) if item else 0.0
        return size / (size + floor), f"is None on {'Paddle' if expected else 'torch'} only"
    if problem := in_form(expected.facts, item):
        return math.inf, problem
    actual = sketches.sample(item.values, expected.sample.size)
    with np.errstate(all="ignore"):
        difference = actual - expected.sample
        if not np.isfinite(difference.sum()) and (np.isfinite(actual) != np.isfinite(expected.sample)).any():
            return math.inf, "has NaN or infinity in other places"
    return sketches.norm(difference) / (sketches.norm(expected.sample) + floor), "differs"


def gradient_factor(expected: Array, values: Array, precision: float, floor: float) -> str | None:
    """Finds a gradient that is torch's times a factor. That is a fault even when it is within the usual tolerance."""
    if expected.size < _ELEMENTS_FOR_GAIN or (size := sketches.norm(expected)) < floor:
        return None
    expected = sketches.widened(expected)
    with np.errstate(all="ignore"):
        difference = values.reshape(-1) - expected
        gain = sketches.gain(expected, difference)
    rest = math.sqrt(max((sketches.norm(difference) / size) ** 2 - gain**2, 0))
    allowed = 0.6 * precision + 0.5 * rest if tolerance.is_half(precision) else 1e-3 + 2 * rest
    return f"is off by a factor, of about {gain:.1%}" if gain > allowed else None
