"""Results that a rounding error can change: near-ties in a sort, and values next to a threshold.

The torch run records which elements are that close. If Paddle's answer is equally valid there, the Paddle run continues
with torch's.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from . import sketches, tolerance
from .recording import Array
from .sketches import Snapshot

Record = tuple[dict[str, Any], list[Array]]

ORDERINGS = ("sort", "topk", "argmax", "argmin", "max", "min", "median", "nanmedian", "kthvalue")
ANGLES, _BESIDE_PI = ("angle", "atan2"), 1e-3
_FEW_PICKS, _MOST_KEYS = 8, 2**24


class Choice(NamedTuple):
    """One of torch's operations, by its name in aten."""

    name: str
    operands: list[Snapshot | float]
    # For an ordering: its dimension, or None for all; whether equal keys keep their order; whether the picks have one.
    dim: int | None = None
    is_stable: bool = True
    is_sorted: bool = True

    @property
    def is_ordering(self) -> bool:
        return self.name in ORDERINGS


def _slack(operand: Snapshot | float) -> tuple[float, float]:
    """The relative and the absolute error that Paddle's element may have."""
    if not isinstance(operand, Snapshot) or operand.shadow is None:
        return 0.0, 0.0
    values, shadow = (sketches.sample(each, 2**12) for each in (operand.values, operand.shadow))
    return tolerance.measured_bound(operand.dtype, values, shadow, operand.precision)[:2]


def _values(operand: Snapshot | float) -> Array:
    return sketches.widened(operand.values) if isinstance(operand, Snapshot) else np.array(operand, np.float64)


def beside_threshold(choice: Choice, result: Array) -> Record | None:
    if choice.name in ANGLES:  # at the end of the range, rounding chooses the sign
        positions = np.flatnonzero(np.abs(result) > np.pi - _BESIDE_PI)
        return ({"kind": "angle"}, [positions, result.reshape(-1)[positions]]) if positions.size else None
    first = _values(choice.operands[0])
    if choice.operands[1:]:
        distance = np.abs(first - _values(choice.operands[1]))
    else:
        distance = np.abs(first if choice.name == "sign" else (first + 0.5 * (choice.name != "round")) % 1 - 0.5)
    is_close, is_certain = np.zeros(result.shape, bool), np.ones(result.shape, bool)
    for operand in choice.operands:
        if isinstance(operand, Snapshot) and operand.shadow is not None:
            relative, floor = _slack(operand)
            is_close |= distance <= relative * np.abs(first) + floor
            is_certain &= (operand.values == 0) & (operand.shadow == 0)  # as after ReLU
    positions = np.flatnonzero(is_close & ~is_certain)
    return ({"kind": "threshold"}, [positions, result.reshape(-1)[positions]]) if positions.size else None


def past_threshold(kind: str, arrays: list[Array], result: Array) -> list[Array]:
    """Paddle's result with torch's answers at the close calls, or nothing if they are the same."""
    (positions, expected), flat = arrays, result.reshape(-1).copy()
    is_flipped = np.abs(sketches.widened(flat[positions]) - expected) <= 2  # from one sign to the other
    if kind == "angle":
        is_flipped = np.abs(flat[positions] + expected) <= _BESIDE_PI
    if (flat[positions] == expected).all():
        return []
    flat[positions[is_flipped]] = expected[is_flipped]
    return [flat]


def _rows(values: Array, dim: int | None, rank: int) -> Array:
    """One row for each ordering that was made."""
    if dim is None or not rank:
        return values.reshape(1, -1)
    if values.ndim < rank:
        return values.reshape(-1, 1)
    return np.moveaxis(values, dim, -1).reshape(-1, values.shape[dim])


def near_ties(choice: Choice, indices: Array) -> Record | None:
    operand = choice.operands[0]
    assert isinstance(operand, Snapshot)
    is_exact, (relative, floor) = operand.shadow is None, _slack(operand)
    if not indices.size or (is_exact and choice.is_stable and choice.is_sorted):
        return None
    keys, picks = (_rows(each, choice.dim, operand.values.ndim) for each in (operand.values, indices))
    keys = (
        keys.astype(np.float32)
        if keys.dtype == np.float16
        else keys
        if keys.dtype.kind == "f"
        else keys.astype(np.int64)
    )
    if not choice.is_sorted:
        is_close = np.ones(len(keys), bool)
    elif picks.shape[1] <= _FEW_PICKS:
        picked = np.take_along_axis(keys, picks, 1).T[:, :, None]
        near = ((np.abs(keys - each) <= relative * np.abs(each) + floor) | (keys == each) for each in picked)
        is_close = np.any([each.sum(1) > 1 for each in near], 0)
    else:
        ordered = np.sort(keys, 1)
        is_apart = np.diff(ordered) > relative * np.abs(ordered[:, 1:]) + floor
        is_close = ~is_apart.all(1)
    rows = np.flatnonzero(is_close)
    if not rows.size or rows.size * keys.shape[1] > _MOST_KEYS:
        return None
    facts = {"kind": "ordering", "dim": choice.dim, "rank": operand.values.ndim, "slack": [relative, floor]}
    return facts | {"stable": choice.is_stable, "sorted": choice.is_sorted}, [rows, keys[rows], picks[rows]]


def past_ties(facts: dict[str, Any], arrays: list[Array], indices: Array, values: Array | None) -> list[Array]:
    """Paddle's indices and values with torch's picks, in the rows where Paddle's own are as good."""
    rows, keys, expected = arrays[0], *(each.reshape(arrays[0].size, -1) for each in arrays[1:])
    places = _rows(np.arange(indices.size).reshape(indices.shape), facts["dim"], facts["rank"])[rows]
    actual = indices.reshape(-1)[places]
    if (actual == expected).all() or actual.min() < 0 or actual.max() >= keys.shape[1]:
        return []
    wanted, got = (np.take_along_axis(keys, each, 1) for each in (expected, actual))
    first, second = (wanted, got) if facts["sorted"] else (np.sort(wanted, 1), np.sort(got, 1))
    relative, floor = facts["slack"]
    is_as_good = (first == second) | (np.abs(first - second) <= relative * np.abs(first) + floor)
    if facts["stable"]:  # zeros and masks are exact, so their order is defined
        is_as_good &= (actual == expected) | (first != second) | ((first != 0) & sketches.ordinary(first))
    is_valid = is_as_good.all(1) & (np.diff(np.sort(actual, 1)) != 0).all(1)
    followed = [each.reshape(-1).copy() for each in (indices, values) if each is not None]
    followed[0][places[is_valid]] = expected[is_valid]
    if values is not None and not facts["sorted"]:  # Paddle's own values, in torch's order
        order = np.argsort(actual, 1), np.argsort(np.argsort(expected, 1), 1)
        moved = np.take_along_axis(np.take_along_axis(followed[1][places], order[0], 1), order[1], 1)
        followed[1][places[is_valid]] = moved[is_valid]
    return followed
