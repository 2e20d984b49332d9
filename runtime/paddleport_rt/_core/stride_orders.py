"""Arithmetic on sizes and strides. An order lists dimensions, starting with the one that varies fastest."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

Strides = tuple[int, ...]
Order = tuple[int, ...]


@functools.cache
def row_major(ndim: int) -> Order:
    return tuple(range(ndim))[::-1]


@functools.cache
def column_major(ndim: int) -> Order:
    return (ndim - 2, ndim - 1, *row_major(ndim - 2))


def channels_last(ndim: int) -> Order:
    return (1, *range(ndim - 1, 1, -1), 0)


def dense_strides(shape: Sequence[int], order: Iterable[int]) -> Strides:
    strides, step = [1] * len(shape), 1
    for dim in order:
        strides[dim], step = step, step * shape[dim]
    return tuple(strides)


def agree(shape: Sequence[int], first: Strides, second: Strides) -> bool:
    """The stride of a dimension of one element leads nowhere."""
    return all(size == 1 or one == other for size, one, other in zip(shape, first, second))


@functools.lru_cache(maxsize=512)
def suggests_channels_last(shape: Strides, strides: Strides) -> bool:
    """Whether the dimensions nest in that order and not in the usual one. There may be gaps, as in a crop."""

    def nests(order: Order) -> bool:
        reach = 1
        for dim in order:
            if shape[dim] > 1 or dim == 0:  # a batch of one that `unsqueeze` added has a short stride, and torch minds
                if strides[dim] < reach:
                    return False
                reach = strides[dim] * shape[dim]
        return True

    spatial = [step for size, step in zip(shape[2:], strides[2:]) if size > 1]
    return shape[1] > 1 and bool(spatial) and nests(channels_last(len(shape)))


@functools.lru_cache(maxsize=512)
def of_view(old: Strides, steps: Strides, new: Strides) -> Strides | None:
    runs: list[list[int]] = []  # the count and stride of evenly spaced elements, innermost last
    for size, step in zip(old, steps):
        if runs and runs[-1][1] == size * step:
            runs[-1] = [runs[-1][0] * size, step]
        elif size != 1:
            runs.append([size, step])
    strides, left, step = [], 1, 1
    for size in reversed(new):
        if left == 1 and size != 1:
            left, step = runs.pop()
        if left % size:
            return None
        strides.append(step)
        left, step = left // size, step * size
    return tuple(reversed(strides))


def of_broadcast(old: Strides, steps: Strides, new: Strides) -> Strides | None:
    if (added := len(new) - len(old)) < 0 or any(size not in (1, wanted) for size, wanted in zip(old, new[added:])):
        return None
    strides = (0,) * added + tuple(0 if size == 1 else step for size, step in zip(old, steps))
    return (steps[0], *strides[1:]) if not added and new[:1] == (1,) else strides  # a batch of one keeps its stride


@functools.lru_cache(maxsize=512)
def pointwise_order(shape: Strides, *operands: tuple[Strides, Strides]) -> Order:
    """Of two dimensions, the first operand that moves along both says which varies faster."""
    for usual in (row_major(len(shape)), channels_last(4)) if len(shape) == 4 else ():
        if all(sizes == shape and agree(shape, steps, dense_strides(shape, usual)) for sizes, steps in operands):
            return usual  # which settles the dimensions of one element too
    broadcast = [strides for each in operands if (strides := of_broadcast(*each, shape)) is not None]

    def is_slower(one: int, other: int) -> bool | None:
        for steps in broadcast:
            if steps[one] and steps[other] and (steps[one] != steps[other] or shape[one] > shape[other]):
                return steps[one] >= steps[other]
        return None

    order = list(row_major(len(shape)))
    for at in range(1, len(order)):
        for before in range(at - 1, -1, -1):
            if (answer := is_slower(order[before], order[at])) is False:
                break
            if answer:
                order[before], order[at], at = order[at], order[before], before
    return tuple(order)
