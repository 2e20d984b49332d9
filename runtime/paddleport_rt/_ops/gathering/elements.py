"""gather, scatter and their relatives: one index for each element."""

from __future__ import annotations

import math
from typing import Any

import paddle

from ..._core.dims import as_ints, empty_result, is_empty, surely, wrap_dim
from ..._core.dtypes import FLOATING, Tensor, cast, is_tensor, kind
from ..._core.errors import refuse
from ..._core.factories import counting, filled, shape_of
from ..._core.registry import op
from ..._core.scattering import (
    add_along,
    assign_along,
    at_least_1d,
    check_indices,
    choose,
    count_along,
    expanded,
    flat,
    reduce_along,
    reshaped,
    take_along,
    take_slices,
)
from ..creation.constants import full


def _check_fit(index: Tensor, tensor: Tensor, free_dim: int | None) -> None:
    if index.ndim != tensor.ndim:
        raise RuntimeError("the index, the input and any source need equal ndim")
    for dim, (wanted, size) in enumerate(zip(index.shape, tensor.shape)):
        if surely(wanted > size) and dim != free_dim:
            raise RuntimeError(f"Size does not match at dimension {dim}: index {index.shape} exceeds {tensor.shape}")


@op()
def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    if sparse_grad and not input.stop_gradient:
        refuse("torch.gather", "Paddle has no sparse gradient for it; drop sparse_grad")
    dim = wrap_dim(dim, input.ndim)
    if is_empty(index):
        return empty_result(index.shape, input.dtype, input)
    data, places = at_least_1d(input), at_least_1d(index)
    _check_fit(places, data, dim)
    result = take_along(data, dim, check_indices(places, data.shape[dim], dim))
    return result if index.ndim else paddle.reshape(result, [])


def _scatter(input: Tensor, dim: int, index: Tensor, src: Tensor, how: str | None, include_self: bool = True) -> Tensor:
    dim = wrap_dim(dim, input.ndim)
    if src.dtype != input.dtype:
        raise RuntimeError("scatter needs a source of its input's dtype")
    if is_empty(index):
        return paddle.assign(input) if src.stop_gradient else input + empty_result([], input.dtype, src)
    data, index, src = at_least_1d(input), at_least_1d(index), at_least_1d(src)
    _check_fit(index, data, dim)
    if src.shape != index.shape or not paddle.in_dynamic_mode():
        _check_fit(index, src, None)
        src = paddle.slice(src, list(range(src.ndim)), [0] * src.ndim, shape_of(index))
    check_indices(index, data.shape[dim], dim)
    if how is None:
        result = assign_along(data, dim, index, src)
    else:
        result = reduce_along(data, dim, index, src, how, include_self)
    return result if input.ndim else paddle.reshape(result, [])


@op()
def scatter(
    input: Tensor, dim: int, index: Tensor, src: Any = None, *, value: Any = None, reduce: str | None = None
) -> Tensor:
    if reduce not in (None, "add", "multiply"):
        raise RuntimeError("scatter reduces by 'add' or by 'multiply'")
    if not is_tensor(src):
        src = full(shape_of(index), value if src is None else src, dtype=input.dtype)
    return _scatter(input, dim, index, src, reduce and {"add": "sum", "multiply": "prod"}[reduce])


@op()
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return _scatter(input, dim, index, src, "sum")


@op()
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    return _scatter(input, dim, index, src, {"max": "amax", "min": "amin"}.get(reduce, reduce), include_self)


@op()
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return gather(flat(input), 0, flat(indices))
    if input.ndim != indices.ndim:
        raise RuntimeError("take_along_dim needs indices with its input's ndim")
    dim = wrap_dim(dim, input.ndim)
    if input.ndim:
        shape, places = shape_of(input), shape_of(indices)
        for axis, (size, wanted) in enumerate(zip(input.shape, indices.shape)):
            if axis != dim:
                if size != wanted and 1 not in (size, wanted) and min(size, wanted) >= 0:
                    raise RuntimeError(f"take_along_dim cannot broadcast sizes {size} and {wanted}")
                shape[axis] = places[axis] = places[axis] if size == 1 else shape[axis]
        if input.shape[dim] and not is_empty(indices):
            indices = paddle.remainder(indices, filled([], 1, indices.dtype) * shape[dim])
        input, indices = expanded(input, shape), expanded(indices, places)
    return gather(input, dim, indices)


def _flat_indices(input: Tensor, index: Tensor) -> Tensor:
    return check_indices(flat(index), math.prod(shape_of(input)), 0, IndexError, negative=True)


@op()
def take(input: Tensor, index: Tensor) -> Tensor:
    return reshaped(take_slices(flat(input), 0, _flat_indices(input, index)), shape_of(index))


@op(inplace=True)
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    if source.dtype != input.dtype:
        raise RuntimeError("put_ needs a source of its input's dtype")
    if math.prod(index.shape) != math.prod(source.shape):
        raise IndexError("put_ needs one source element for each index")
    store = add_along if accumulate else assign_along
    return reshaped(store(flat(input), 0, _flat_indices(input, index), flat(source)), input.shape)


@op(method=False)
def unravel_index(indices: Tensor, shape: Any) -> tuple[Tensor, ...]:
    sizes = as_ints(shape)
    if kind(indices.dtype) >= FLOATING or indices.dtype == paddle.bool:
        raise ValueError(f"the indices are {indices.dtype}, and must be integers")
    if any(size < 0 for size in sizes):
        raise ValueError(f"'shape' cannot have negative values, but got {tuple(sizes)}")
    if 0 in sizes and not is_empty(indices):
        raise RuntimeError("ZeroDivisionError")
    rest, coordinates = cast(indices, paddle.int64), []
    for size in reversed(sizes):
        divisor = filled([], size or 1, paddle.int64)
        coordinates.append(paddle.remainder(rest, divisor))
        rest = paddle.floor_divide(rest, divisor)
    return tuple(reversed(coordinates))


@op(aliases=("_segment_reduce",), method=False)
def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Tensor | None = None,
    indices: Tensor | None = None,
    offsets: Tensor | None = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: Any = None,
) -> Tensor:
    axis = wrap_dim(axis, data.ndim)
    size = data.shape[axis]
    if offsets is not None:
        bounds = cast(offsets, paddle.int64)
    elif lengths is not None and indices is None:
        ends = paddle.cumsum(cast(lengths, paddle.int64), -1)
        if (lengths.numpy() < 0).any() or (not unsafe and (ends.numpy()[..., -1] != size).any()):
            raise RuntimeError("segment_reduce(): lengths must be non-negative and sum to data.size(axis)")
        bounds = paddle.concat([filled([*ends.shape[:-1], 1], 0, paddle.int64), ends], -1)
    else:
        raise RuntimeError("segment_reduce needs lengths or offsets")
    reduce = {"amax": "max", "amin": "min"}.get(reduce, reduce)
    neutral = {"sum": 0, "mean": 0, "prod": 1, "max": -math.inf, "min": math.inf}
    if reduce not in neutral or bounds.ndim != axis + 1:
        raise RuntimeError("segment_reduce(): expected a known reduction, with axis the last dimension of lengths")
    # The first and last segments catch the elements that lie outside the offsets.
    count = bounds.shape[-1] - 1
    shape = [*data.shape[:axis], count + 2, *data.shape[axis + 1 :]]
    segment = expanded(counting(size), [*bounds.shape[:-1], size])
    segment = paddle.searchsorted(bounds, segment, right=True) if size else segment
    segment = expanded(reshaped(segment, [*segment.shape, *[1] * (data.ndim - axis - 1)]), data.shape)
    start = filled(shape, neutral[reduce] if initial is None else initial, data.dtype)
    if reduce in ("max", "min"):
        result = reduce_along(filled(shape, neutral[reduce], data.dtype), axis, segment, data, f"a{reduce}")
        result = choose(~(result < start if reduce == "max" else result > start), result, start)
    else:
        result = reduce_along(start, axis, segment, data, "prod" if reduce == "prod" else "sum")
    if reduce == "mean":
        members = count_along(shape, axis, segment)
        result = result / cast(paddle.clip(members, min=1), data.dtype)
        result = choose(members > 0, result, math.nan) if initial is None else result
    return take_slices(result, axis, counting(count) + 1)
