"""Checks on indices and labels that are part of the program, and raise `IndexError` when it runs.

Paddle's kernels count a negative index from the end, and some pass over one that is too large.
"""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from .. import _functions as ops
from .._core.dtypes import INTEGER, cast, kind
from .._core.scattering import check_indices
from ..nn import functional
from ..nn.functional import pooling
from .roles import Function

Value = paddle.pir.Value


def _unless(is_bad: Any, index: Any) -> Any:
    """The index, plus a 0 that cannot be read if any is bad. Engines drop an assertion, on which nothing depends."""
    count = paddle.reshape(paddle.sum(cast(is_bad, paddle.int64)), [1])
    return index + paddle.reshape(_C_ops.gather(paddle.zeros([1], index.dtype), count, 0), [])


def _within(index: Any, size: Any, lowest: Any = 0, ignored: int | None = None) -> Any:
    if type(index) is not Value or kind(index.dtype) != INTEGER:
        return index
    wide = index if index.dtype == paddle.int32 else cast(index, paddle.int64)
    is_bad = (wide < lowest) | (wide >= size)
    return cast(_unless(is_bad if ignored is None else is_bad & (wide != ignored), wide), index.dtype)


def _check_indices(plain: Function, index: Any, size: Any, *args: Any, negative: bool = False) -> Any:
    checked = _within(Value(index), size, -size if negative else 0) if isinstance(index, Value) else index
    return plain(checked, size, *args, negative=negative)


def _along_dim(plain: Function, input: Any, dim: Any, index: Any, *args: Any, **kwargs: Any) -> Any:
    fits = -input.ndim <= dim < input.ndim
    return plain(input, dim, _within(index, input.shape[dim]) if fits else index, *args, **kwargs)


def _embedding(plain: Function, input: Any, weight: Any, *args: Any, **kwargs: Any) -> Any:
    return plain(_within(input, weight.shape[0]), weight, *args, **kwargs)


def _one_hot(plain: Function, input: Any, num_classes: Any = -1) -> Any:
    is_given = type(num_classes) is not int or num_classes != -1
    return plain(_within(input, num_classes) if is_given else input, num_classes)


def _class_loss(
    plain: Function,
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    ignore_index: int = -100,
    *args: Any,
    **kwargs: Any,
) -> Any:
    labels = _within(target, input.shape[min(1, input.ndim - 1)], 0, ignore_index) if input.ndim else target
    return plain(input, labels, weight, size_average, ignore_index, *args, **kwargs)


def _margin_loss(lowest: int) -> Function:
    def form(plain: Function, input: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
        return plain(input, _within(target, [1, *input.shape][-1], lowest), *args, **kwargs)

    return form


def _max_unpool(axes: int) -> Function:
    def form(
        plain: Function,
        input: Any,
        indices: Any,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        output_size: Any = None,
    ) -> Any:
        area = math.prod(pooling._unpooled_sizes(input, axes, kernel_size, stride, padding, output_size))
        return plain(input, _within(indices, area), kernel_size, stride, padding, output_size)

    return form


FORMS: dict[Function, Function] = {
    check_indices: _check_indices,
    # These call `check_indices` too, but go on with the index that they were given.
    **dict.fromkeys((ops.index_select, ops.scatter, ops.scatter_add, ops.scatter_reduce), _along_dim),
    **dict.fromkeys((functional.embedding, functional.embedding_bag), _embedding),
    functional.one_hot: _one_hot,
    **dict.fromkeys((functional.nll_loss, functional.cross_entropy), _class_loss),
    functional.multi_margin_loss: _margin_loss(0),
    functional.multilabel_margin_loss: _margin_loss(-1),
    **{getattr(functional, f"max_unpool{axes}d"): _max_unpool(axes) for axes in (1, 2, 3)},
}
