"""Distinct values, and where values fall among others."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle

from ..._core import layouts
from ..._core.adjoints import no_derivative, with_adjoint
from ..._core.dims import is_empty, wrap_dim
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, Tensor, cast, is_tensor, kind
from ..._core.factories import counting, filled, from_array, shape_of
from ..._core.promotion import promote
from ..._core.registry import op
from ..._core.scattering import assign_along, check_indices, choose, flat, reshaped, take_along, take_slices
from ..._core.second_order import is_recording
from ..._core.values import is_moderate, to_array
from ..._cpu.arrays import tensor_of
from ..elementwise.operands import same
from .sorting import comparable, sort


def _distinct(input: Tensor, dim: int | None, ordered: bool, return_inverse: bool, return_counts: bool) -> Any:
    """Keep the first of each run of equal elements or slices, after sorting them if `ordered`."""
    data, axis = (flat(input.detach()), 0) if dim is None else (input.detach(), wrap_dim(dim, input.ndim))
    if not data.ndim:
        raise IndexError(f"a 0-d tensor has no dimension {dim}")
    size = shape_of(data)[axis]
    if is_empty(data):
        if size or list(data.shape).count(0) > 1:
            raise RuntimeError("unique allows size 0 only in the dimension that it runs along")
        values, inverse, counts = paddle.assign(data), counting(0), counting(0)
    else:
        rows, order = paddle.reshape(paddle.moveaxis(comparable(data), axis, 0), [size, -1]), counting(size)
        if ordered:  # Paddle cannot sort by several keys
            order = (
                sort(flat(rows), stable=True).indices
                if data.ndim == 1
                else from_array(np.lexsort(rows.numpy().T[::-1]))
            )
            rows = take_slices(rows, 0, order)
        is_first = paddle.any(~same(rows, paddle.roll(rows, 1, 0)), 1) | (counting(size) == 0)
        starts = flat(paddle.nonzero(is_first))
        values = take_slices(data, axis, take_slices(order, 0, starts))
        inverse = assign_along(order, 0, order, paddle.cumsum(cast(is_first, paddle.int64)) - 1)
        counts = paddle.diff(paddle.concat([starts, filled([1], 0, paddle.int64) + size]))
    if is_recording(input):
        values = with_adjoint(no_derivative)(lambda _: values)(input)
    if dim is None:
        inverse = reshaped(inverse, shape_of(input))
    else:  # torch holds each distinct slice in one piece
        layouts.in_order(values, (*(each for each in reversed(range(data.ndim)) if each != axis), axis))
    extras = [each for each, wanted in ((inverse, return_inverse), (counts, return_counts)) if wanted]
    return (values, *extras) if extras else values


@op()
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Always sorted, as on torch's CPU."""
    if dim is None and is_moderate(input) and not is_recording(input):
        found: Any = np.unique(to_array(input), False, bool(return_inverse), bool(return_counts))  # type: ignore[call-overload]
        if not (return_inverse or return_counts):
            return tensor_of(found, input.dtype)
        values, *extras = found
        extras[0] = extras[0].reshape(input.shape if return_inverse else -1)
        return tensor_of(values, input.dtype), *(tensor_of(each, paddle.int64) for each in extras)
    return _distinct(input, dim, True, return_inverse, return_counts)


@op()
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    return _distinct(input, dim, False, return_inverse, return_counts)


def insertion_points(sequence: Tensor, values: Tensor, right: bool) -> Tensor:
    """Both have one dtype; the sequence is 1-d, or has the leading dimensions of the values."""
    if is_empty(sequence) or is_empty(values):
        return filled(values.shape, 0, paddle.int64)
    if is_moderate(values) and values.ndim and sequence.stop_gradient and values.stop_gradient:
        return paddle._C_ops.searchsorted(sequence, values, False, right)
    sequence, keys = comparable(sequence), comparable(flat(values) if sequence.ndim == 1 else values)
    found = paddle.searchsorted(sequence, keys, right=right)
    if kind(keys.dtype) == FLOATING:  # the kernel puts both infinities after everything
        for infinity in (-math.inf, math.inf):
            before = sequence <= infinity if right else sequence < infinity
            count = paddle.sum(cast(before, paddle.int64), -1, keepdim=True)
            found = paddle.where(keys == infinity, count, found)
    return paddle.reshape(found, shape_of(values))


@op(method=False)
def searchsorted(
    sorted_sequence: Tensor,
    input: Any = None,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
    self: Any = None,
) -> Tensor:
    if side not in (None, "left", "right") or (side == "left" and right):
        raise RuntimeError("searchsorted: side is 'left' or 'right', and right=True contradicts 'left'")
    sequence, values = promote(sorted_sequence, self if input is None else input)
    if not sequence.ndim or (sequence.ndim > 1 and (not values.ndim or sequence.shape[:-1] != values.shape[:-1])):
        raise RuntimeError("torch.searchsorted(): boundaries must be 1-d, or match the input in all but the last dim")
    if sorter is not None:
        if sorter.shape != sequence.shape:
            raise RuntimeError("searchsorted needs a sorter with the shape of its sorted sequence")
        last = sequence.ndim - 1
        sequence = take_along(sequence, last, check_indices(sorter, sequence.shape[last], last))
    found = insertion_points(sequence, values, bool(right) or side == "right")
    return cast(found, paddle.int32) if out_int32 else found


@op(method=False)
def bucketize(
    input: Any = None, boundaries: Any = None, *, out_int32: bool = False, right: bool = False, self: Any = None
) -> Tensor:
    if boundaries.ndim != 1:
        raise RuntimeError(f"the boundaries must be a vector, not {boundaries.ndim}-d")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right, self=self)


@op(method=False)
def isin(
    elements: Any = None,
    test_elements: Any = None,
    *,
    assume_unique: bool = False,
    invert: bool = False,
    element: Any = None,
    test_element: Any = None,
) -> Tensor:
    given = (element if elements is None else elements, test_element if test_elements is None else test_elements)
    if any(is_tensor(each) and kind(each.dtype) in (BOOL, COMPLEX) for each in given):
        raise RuntimeError("Unsupported input type encountered for isin(): bool or complex")
    values, pool = map(comparable, promote(*given))
    if is_empty(values) or is_empty(pool):
        return filled(values.shape, bool(invert), paddle.bool)
    pool, keys = sort(flat(pool)).values, flat(values)
    # NaN equals nothing, and would mislead the search.
    searchable = choose(pool == pool, pool, math.inf) if kind(pool.dtype) == FLOATING else pool
    nearest = take_slices(pool, 0, insertion_points(searchable, keys, False) % shape_of(pool)[0])
    return paddle.reshape(~same(nearest, keys) if invert else same(nearest, keys), shape_of(values))
