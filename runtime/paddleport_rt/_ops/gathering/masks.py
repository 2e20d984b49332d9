"""The elements and positions that a mask picks."""

from __future__ import annotations

import math
from typing import Any

import paddle

from ..._core.dims import as_int, broadcast_shape, empty_result, is_empty, surely
from ..._core.dtypes import Tensor, cast
from ..._core.factories import filled
from ..._core.registry import op
from ..._core.scattering import assign_along, at_least_1d, expanded, flat, on_any_dtype, reshaped
from ..joining import cat


def _positions(input: Tensor) -> Tensor:
    """A row for each non-zero element of a tensor that has dimensions."""
    if is_empty(input):
        return filled([0, input.ndim], 0, paddle.int64)
    return paddle.nonzero(cast(input.detach(), paddle.bool))


@op()
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    rows = _positions(at_least_1d(input))
    if not as_tuple:
        return rows if input.ndim else filled([rows.shape[0], 0], 0, paddle.int64)
    if is_empty(rows):
        return tuple(filled([0], 0, paddle.int64) for _ in range(rows.shape[1]))
    return tuple(paddle.unstack(rows, 1))


@op()
def argwhere(input: Tensor) -> Tensor:
    return nonzero(input)


@op()
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    size = as_int(size)
    if size < 0:
        raise RuntimeError("the size of nonzero_static cannot be negative")
    padding = filled([size, input.ndim], as_int(fill_value), paddle.int64)
    return padding if is_empty(padding) else paddle.assign(cat([_positions(input), padding])[:size])


def _broadcast(input: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    if mask.dtype is not paddle.bool and mask.dtype != paddle.bool:
        raise RuntimeError(f"expected BoolTensor for mask, but got {mask.dtype}")
    if input.shape == mask.shape:
        return input, mask
    shape = broadcast_shape(input.shape, mask.shape)
    return expanded(input, shape), expanded(mask, shape)


@op()
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    input, mask = _broadcast(input, mask)
    if is_empty(input):
        return empty_result([0], input.dtype, input)
    if not (input.ndim and input.stop_gradient and isinstance(input, Tensor)):
        input, mask = flat(input), flat(mask)
    return on_any_dtype(lambda part: paddle._C_ops.masked_select(part, mask), input)


@op(inplace=True)
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    input, mask = _broadcast(input, mask)
    if source.dtype != input.dtype:
        raise RuntimeError("masked_scatter needs a source of its input's dtype")
    places = flat(_positions(flat(mask)))
    count = places.shape[0]
    if surely(count > math.prod(source.shape)):
        raise RuntimeError("the mask selects more elements than the source has")
    return reshaped(assign_along(flat(input), 0, places, flat(source)[:count]), input.shape)
