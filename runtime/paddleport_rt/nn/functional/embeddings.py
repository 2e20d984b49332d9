"""Table look-ups."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from ..._core.dims import as_int, empty_result, is_empty
from ..._core.dtypes import FLOATING, Tensor, cast, kind
from ..._core.places import tensor_card
from ..._core.registry import operation
from ..._core.scattering import asserts_in_range, index_range, joined
from ..._core.second_order import fused_kernel, is_recording
from ..._core.values import FEW, lies_within
from ..._core.writes import write
from ..._cpu import subscripts
from ...linalg._top_level import norm
from ._shared import fill_where, flatten


def _check_range(indices: Tensor, count: int) -> None:
    if paddle.in_dynamic_mode() and not asserts_in_range(indices, count):
        lowest, highest = index_range(indices)
        if lowest < 0 or highest >= count:
            raise IndexError("index out of range in self")


def _rows(weight: Tensor, indices: Tensor) -> Tensor:
    _check_range(indices, weight.shape[0])
    if is_empty(indices) or is_empty(weight):
        return empty_result([*indices.shape, weight.shape[1]], weight.dtype, weight)
    if kind(weight.dtype) != FLOATING:
        return paddle.reshape(paddle.index_select(weight, flatten(indices)), [*indices.shape, -1])
    if subscripts.suits_read(weight, indices):
        return subscripts.picked(weight, {0: indices})

    def formula(grad: Tensor, table: Tensor) -> Tensor:
        rows = paddle.reshape(grad, [-1, table.shape[1]])
        return paddle.index_add(paddle.zeros_like(table), flatten(indices), 0, rows)

    return fused_kernel(
        lambda table: _C_ops.embedding(indices, table, -1, False),
        formula,
        weight,
        grad_kernel=lambda grad, table: _C_ops.embedding_grad(indices, table, grad, -1, False),
    )


def _sum_into(values: Tensor, places: Tensor, count: int) -> Tensor:
    return paddle.index_add(paddle.zeros([count, *values.shape[1:]], values.dtype), places, 0, values)


def renormalize(weight: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> None:
    """Shrink the rows in use, in the table itself."""
    _check_range(indices, weight.shape[0])
    with paddle.no_grad():
        used = paddle.unique(indices)
        rows = paddle.index_select(weight, used)
        norms = norm(rows, norm_type, 1, True)
        too_long = norms > max_norm
        if too_long.any():
            write(
                weight, paddle.scatter(weight, used, paddle.where(too_long, rows * (max_norm / (norms + 1e-7)), rows))
            )


def _padding_row(padding_idx: int, weight: Tensor) -> int:
    if not -weight.shape[0] <= padding_idx < weight.shape[0]:
        raise AssertionError("Padding_idx must be within num_embeddings")
    return as_int(padding_idx) % weight.shape[0]


def _make_gradient_sparse(rows: Tensor, weight: Tensor, indices: Tensor, padding: int | None, is_scaled: bool) -> None:
    if paddle.in_dynamic_mode() and is_recording(rows):
        from ...sparse._gradients import refuse_gradient, watch_look_up

        if is_scaled:
            refuse_gradient(rows, "scale_grad_by_freq", "it does not go with sparse=True, in torch either")
        watch_look_up(rows, weight, indices, padding)


def _uses(indices: Tensor, weight: Tensor) -> Tensor:
    """How often each row is looked up."""
    return _sum_into(paddle.ones(indices.shape, weight.dtype), indices, weight.shape[0])


def _with_gradient_divided(rows: Tensor, divisors: Tensor) -> Tensor:
    return rows.detach() + (rows - rows.detach()) / paddle.reshape(divisors, [*rows.shape[:-1], 1])


def _bag_frequencies(indices: Tensor, weight: Tensor) -> Tensor:
    """For the n-th smallest distinct index, torch's CPU kernel takes the count of the n-th of all sorted indices."""
    uses = _uses(indices, weight)
    if not paddle.in_dynamic_mode() or tensor_card(weight) is None:
        ranks = paddle.cumsum(cast(uses > 0, paddle.int64)) - 1
        indices = paddle.gather(paddle.sort(indices), paddle.gather(ranks, indices))
    return paddle.gather(uses, indices)


@operation
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    if input.dtype is not paddle.int64 and input.dtype not in (paddle.int64, paddle.int32):
        raise RuntimeError(f"Expected tensor for argument #1 'indices' to be Long or Int, but got {input.dtype}")
    if weight.ndim != 2:
        raise RuntimeError("'weight' must be 2-D")
    padding = None if padding_idx is None else _padding_row(padding_idx, weight)
    if max_norm is not None and not is_empty(input):
        renormalize(weight, input, max_norm, norm_type)
    rows = _rows(weight, input)
    if sparse:
        _make_gradient_sparse(rows, weight, input, padding, scale_grad_by_freq)
    if (padding is None and not scale_grad_by_freq) or is_empty(rows):
        return rows
    if paddle.in_dynamic_mode() and not is_recording(rows):
        return rows
    if scale_grad_by_freq:
        flat = flatten(input)
        rows = _with_gradient_divided(rows, paddle.gather(_uses(flat, weight), flat))
    return rows if padding is None else paddle.where(paddle.unsqueeze(input == padding, -1), rows.detach(), rows)


def _bags(input: Tensor, offsets: Tensor | None, include_last_offset: bool) -> tuple[Tensor, int]:
    """The bag of each index, and the number of bags. An index past the last offset gets that number."""
    if input.ndim == 2:
        if offsets is not None:
            raise ValueError("each row of a 2-d input is one bag, so it takes no offsets")
        count, length = input.shape
        return paddle.arange(count * length) // max(length, 1), count
    if input.ndim != 1:
        raise ValueError(f"embedding_bag takes a vector or a matrix of indices, not a {input.ndim}-d tensor")
    if offsets is None or offsets.ndim != 1:
        raise ValueError("offsets has to be a 1D Tensor")
    length, offsets = input.shape[0], cast(offsets, paddle.int64)
    if is_empty(offsets):
        return paddle.zeros([length], paddle.int64), 0
    if paddle.in_dynamic_mode() and (offsets[0].item() != 0 or offsets[-1].item() > length):
        raise RuntimeError(f"offsets must start at 0, and end within the {length} indices")
    return paddle.searchsorted(offsets, paddle.arange(length), right=True) - 1, offsets.shape[0] - bool(
        include_last_offset
    )


def _first_maxima(rows: Tensor, bags: Tensor, count: int) -> Tensor:
    length, width = rows.shape
    places = paddle.expand(paddle.unsqueeze(bags, 1), [length, width])

    def reduce(values: Tensor, start: float, how: str) -> Tensor:
        filled = paddle.full([count, width], start, values.dtype)
        return paddle.put_along_axis(filled, places, values, 0, how, broadcast=False)

    values = rows.detach()
    below = values < paddle.index_select(reduce(values, -float("inf"), "amax"), bags)
    winners = reduce(fill_where(below, length, paddle.unsqueeze(paddle.arange(length), 1)), length, "amin")
    return paddle.take_along_axis(joined([rows, paddle.zeros([1, width], rows.dtype)]), winners, 0, False)


@operation
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    if weight.dtype == paddle.int64 and kind(input.dtype) == FLOATING:  # the order of early torch versions
        input, weight = weight, input
    if mode not in ("sum", "mean", "max"):
        raise ValueError("embedding_bag reduces by 'sum', 'mean' or 'max'")
    if mode == "max" and (scale_grad_by_freq or sparse):
        raise ValueError("max mode supports neither scaling the gradient by the frequency nor sparse weights")
    if per_sample_weights is not None and per_sample_weights.shape != input.shape:
        raise ValueError("per_sample_weights needs one weight for each index, in the same shape")
    if per_sample_weights is not None and mode != "sum":
        raise NotImplementedError("embedding_bag: per_sample_weights is only supported for mode='sum'")
    if kind(input.dtype) >= FLOATING:
        raise RuntimeError(f"Expected tensor for argument #1 'indices' to be Long or Int, but got {input.dtype}")
    bags, count = _bags(input, offsets, include_last_offset)
    if is_empty(input) or not count:
        none = embedding(paddle.zeros([0], paddle.int64), weight, sparse=sparse)
        return empty_result([count, weight.shape[1]], weight.dtype, none)
    indices = cast(flatten(input), paddle.int64)
    try:
        rows = embedding(indices, weight, None, max_norm, norm_type)
    except IndexError as error:
        raise RuntimeError("embedding_bag: Expected idx >= 0 && idx < num_embeddings") from error
    padding = None if padding_idx is None else _padding_row(padding_idx, weight)
    if sparse:
        _make_gradient_sparse(rows, weight, indices, padding, scale_grad_by_freq)
    elif scale_grad_by_freq:
        rows = _with_gradient_divided(rows, _bag_frequencies(indices, weight))
    if padding is not None:  # into the spare bag
        bags = fill_where(indices == padding, count, bags)
    if per_sample_weights is not None:
        rows = rows * paddle.reshape(per_sample_weights, [-1, 1])
    pooled = _first_maxima(rows, bags, count + 1) if mode == "max" else _sum_into(rows, bags, count + 1)
    if mode == "mean":
        pooled = pooled / paddle.clip(_sum_into(paddle.ones([indices.shape[0], 1], rows.dtype), bags, count + 1), 1.0)
    return paddle.split(pooled, [count, 1])[0].clone()


@operation
def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    if input.dtype is not paddle.int64 and input.dtype != paddle.int64:
        raise RuntimeError("one_hot needs int64 indices")
    classes = as_int(num_classes)
    if type(classes) is int and lies_within(input, 0, classes - 1) and input.ndim > 0 and classes <= FEW:
        return _C_ops.cast(_C_ops.one_hot(input, classes), paddle.int64)
    if is_empty(input):
        if classes <= 0:
            raise RuntimeError("one_hot of an empty tensor needs num_classes")
        return paddle.zeros([*input.shape, classes], paddle.int64)
    if classes == -1 or (paddle.in_dynamic_mode() and not asserts_in_range(input, classes)):
        lowest, highest = index_range(input)
        if lowest < 0:
            raise RuntimeError("Class values must be non-negative.")
        if classes == -1:
            classes = highest + 1
        elif highest >= classes:
            raise RuntimeError("Class values must be smaller than num_classes.")
    places = paddle.unsqueeze(input, -1)
    if not paddle.in_dynamic_mode():
        return cast(places == paddle.arange(classes), paddle.int64)
    zeros = paddle.zeros([*input.shape, classes], paddle.int64)
    return paddle._C_ops.put_along_axis_(zeros, places, paddle.ones_like(places), input.ndim, "assign", True)
