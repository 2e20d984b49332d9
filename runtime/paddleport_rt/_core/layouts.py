"""The strides that a tensor has in torch. They decide whether `contiguous` and `reshape` copy it.

Paddle's results are row-major, and its `expand` makes a dense copy. In torch a pointwise result keeps the order of its
operands' dimensions, and an expanded dimension has a stride of 0. Moving the elements would slow every kernel, so a
tensor only carries a `Layout` that translates its strides. Its views inherit it.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import paddle

from .._cpu.arrays import native_is_contiguous
from . import constants, stride_orders
from .dtypes import COMPLEX, Tensor, kind
from .stride_orders import Order, Strides, agree, dense_strides, row_major

Rule = Callable[..., Any]  # from a result and the operands to that result, with its layout


class Layout(NamedTuple):
    """Of one block of memory, in bytes: each dimension's stride here and in torch, its size, and its start in torch."""

    steps: tuple[tuple[int, int], ...] = ()
    size: int = 0
    start: int = 0

    def translate(self, distance: int) -> int:
        total = 0
        for own, torchs in self.steps:
            count, distance = divmod(distance, own)
            total += count * torchs
        return total + distance


# For a strided view whose own strides are torch's. With no layout at all, a tensor is row-major in both.
AS_IT_LIES = Layout()
Tensor._torch_layout = None


def is_translated(tensor: Any) -> bool:
    return bool((layout := getattr(tensor, "_torch_layout", None)) and layout.steps)


def strides_in_torch(tensor: Tensor) -> Strides:
    strides = tuple(tensor.strides)
    return _translated(tensor._torch_layout, strides, tensor.itemsize) if is_translated(tensor) else strides


@functools.lru_cache(maxsize=512)
def _translated(layout: Layout, strides: Strides, itemsize: int) -> Strides:
    return tuple(layout.translate(step * itemsize) // itemsize for step in strides)


def offset_in_torch(tensor: Tensor) -> int:
    """In bytes."""
    layout = tensor._torch_layout
    return layout.start + layout.translate(tensor.offset) if layout else tensor.offset


def order_of(memory_format: Any, ndim: int) -> Order | None:
    """None for a format that is not for this many dimensions."""
    if memory_format not in (constants.channels_last, constants.channels_last_3d):
        return row_major(ndim)
    return stride_orders.channels_last(ndim) if ndim == (4 if memory_format is constants.channels_last else 5) else None


def is_contiguous(tensor: Tensor, memory_format: Any = None) -> bool:
    if memory_format is None and not is_translated(tensor) and native_is_contiguous(tensor):
        return True
    if (order := order_of(memory_format, len(shape := tensor.shape))) is None:
        return False
    return 0 in shape or agree(shape, strides_in_torch(tensor), dense_strides(shape, order))


def view_strides(tensor: Tensor, shape: Sequence[int]) -> Strides | None:
    """Those of torch's view of the tensor with this shape, or None where torch has to copy."""
    return stride_orders.of_view(tuple(tensor.shape), strides_in_torch(tensor), tuple(shape))


@functools.lru_cache(maxsize=512)
def _layout_of(shape: Strides, strides: Strides, itemsize: int, start: int = 0) -> Layout | None:
    """For row-major memory that has these strides in torch."""
    own = dense_strides(shape, row_major(len(shape)))
    if 0 in shape or agree(shape, own, strides):
        return None
    # A batch of one counts, because its stride tells torch whether an image is channels-last.
    dims = [dim for dim, size in enumerate(shape) if size > 1 or (dim == 0 and strides[0])]
    return Layout(
        tuple((own[dim] * itemsize, strides[dim] * itemsize) for dim in dims), math.prod(shape) * itemsize, start
    )


def of_copied_view(view: Tensor, parent: Tensor) -> Layout | None:
    """For a copy that stands for an `expand` or a reshape."""
    if not native_is_contiguous(view):
        return AS_IT_LIES
    sizes = tuple(parent.shape), strides_in_torch(parent), tuple(view.shape)
    return _of_copied_view(*sizes, view.itemsize, offset_in_torch(parent))


@functools.lru_cache(maxsize=512)
def _of_copied_view(old: Strides, steps: Strides, new: Strides, itemsize: int, start: int) -> Layout | None:
    if 0 in new or 0 in old:
        return None
    strides = (
        stride_orders.of_view(old, steps, new)
        if math.prod(old) == math.prod(new)
        else stride_orders.of_broadcast(old, steps, new)
    )
    return None if strides is None else _layout_of(new, strides, itemsize, start)


def _is_new(result: Any, operands: Iterable[Any]) -> bool:
    """Whether it is row-major memory that the operation has made."""
    if type(result) is not Tensor or not result._is_initialized() or not result.is_dense():
        return False
    for each in operands:
        if isinstance(each, Tensor) and result._is_shared_buffer_with(each):
            return False
    return native_is_contiguous(result) and not result.offset


def _geometry(tensor: Tensor) -> tuple[Strides, Strides]:
    return tuple(tensor.shape), strides_in_torch(tensor)


@functools.lru_cache(maxsize=512)
def _of_order(shape: Strides, order: Order, itemsize: int) -> Layout | None:
    return _layout_of(shape, dense_strides(shape, order), itemsize)


def in_order(result: Any, order: Order, *operands: Any) -> Any:
    """Say in which order torch holds a result. One that shows the memory of an operand keeps that one's."""
    if _is_new(result, operands):
        result._torch_layout = _of_order(tuple(result.shape), order, result.itemsize)
    return result


def _tensors_of(result: Any) -> list[Tensor]:
    """None while tracing: a program has no strides."""
    return [each for each in (result if isinstance(result, tuple) else (result,)) if type(each) is Tensor]


def pointwise(result: Any, *operands: Any, memory_format: Any = None) -> Any:
    """Give a result the layout that torch gives it, from that of its operands or from the format that was asked for."""
    if type(result) is not Tensor:
        for each in _tensors_of(result):
            pointwise(each, *operands)
    elif _is_new(result, operands):
        shape = tuple(result.shape)
        order: Order | None
        if memory_format is None or memory_format is constants.preserve_format:
            given = [_geometry(each) for each in operands if isinstance(each, Tensor)]
            if len(given) < len(operands):  # a number counts as a 0-d tensor
                given.append(((), ()))
            order = stride_orders.pointwise_order(shape, *given)
        elif (order := order_of(memory_format, len(shape))) is None:
            raise RuntimeError(f"{memory_format} is not a format for a tensor with {len(shape)} dimensions")
        result._torch_layout = _of_order(shape, order, result.itemsize)
    return result


def picked(result: Any, source: Any, indexed: Sequence[int], first: int) -> Any:
    """For a subscript by index tensors on those dimensions. In the result, theirs begin at `first`."""
    if type(result) is not Tensor or not getattr(source, "_torch_layout", None):
        return result
    shape, rest = tuple(result.shape), [step for dim, step in enumerate(strides_in_torch(source)) if dim not in indexed]
    sizes = shape[first : first + len(shape) - len(rest)]
    of_source = (*rest[:first], *[0] * len(sizes), *rest[first:])
    of_indices = (*[0] * first, *dense_strides(sizes, row_major(len(sizes))), *[0] * (len(rest) - first))
    return in_order(result, stride_orders.pointwise_order(shape, (shape, of_source), (shape, of_indices)), source)


def format_of(tensor: Any) -> Any:
    if isinstance(tensor, Tensor) and tensor._torch_layout and not is_contiguous(tensor):
        for memory_format in (constants.channels_last, constants.channels_last_3d):
            if is_contiguous(tensor, memory_format):
                return memory_format
    return constants.contiguous_format


def following(rule: Rule | None, result: Any, operands: tuple[Any, ...]) -> Any:
    """Apply an operation's rule. One that has none must not pass on the layout of one of its own steps."""
    if rule is None:
        if type(result) is Tensor and result._torch_layout and result._torch_layout.steps:
            is_own = not hasattr(result, "_link") and _is_new(result, operands)
            result._torch_layout = None if is_own else result._torch_layout
        return result
    if rule in _UNCONDITIONAL:
        return rule(result, *operands)
    for each in operands:
        if isinstance(each, Tensor) and getattr(each, "_torch_layout", None):
            return rule(result, *operands)
    return result


def _pointwise_by(*positions: int) -> Rule:
    """For a formula of torch's that takes its operands in another order than the function does."""
    return lambda result, *operands: pointwise(result, *[operands[at] for at in positions if at < len(operands)])


def _like_input(result: Any, *operands: Any) -> Any:
    """The order of the first tensor, whose sizes the result need not have."""
    input = next(each for each in operands if isinstance(each, Tensor))
    if type(result) is not Tensor or result.ndim != input.ndim:
        return result
    return in_order(result, stride_orders.pointwise_order(tuple(input.shape), _geometry(input)), *operands)


def _row_major(result: Any, *operands: Any) -> Any:
    for each in _tensors_of(result):
        in_order(each, row_major(each.ndim), *operands)
    return result


def _is_channels_last(tensor: Any, ranks: tuple[int, ...] = (4, 5)) -> bool:
    if not (isinstance(tensor, Tensor) and tensor._torch_layout and tensor.ndim in ranks):
        return False
    return stride_orders.suggests_channels_last(*_geometry(tensor))


def _as_channels_last(result: Any, ndim: int, *operands: Any) -> Any:
    """A result with one dimension less has no batch."""
    order = stride_orders.channels_last(ndim)
    for each in _tensors_of(result):
        if each.ndim in (ndim, ndim - 1):
            in_order(each, order if each.ndim == ndim else tuple(dim - 1 for dim in order[:-1]), *operands)
    return result


def _keeping_channels_last(ranks: tuple[int, ...], *positions: int) -> Rule:
    """The result has that format if an operand at one of these positions has it, and one of these ranks."""

    def rule(result: Any, *operands: Any) -> Any:
        for at in positions:
            if at < len(operands) and _is_channels_last(operands[at], ranks):
                return _as_channels_last(result, operands[at].ndim, *operands)
        return _row_major(result, *operands)

    return rule


_on_images, _on_sequences = _keeping_channels_last((4, 5), 0), _keeping_channels_last((3,), 0)


def _on_images_unless(mode: str) -> Rule:
    """In that mode the result is that of the operation's last step."""

    def rule(result: Any, *operands: Any) -> Any:
        return result if mode in [each for each in operands if isinstance(each, str)] else _on_images(result, *operands)

    return rule


def _batch_norm(result: Any, *operands: Any) -> Any:
    """Unlike the others, it pays no heed to the stride of a batch of one."""
    if format_of(operands[0]) is constants.contiguous_format:
        return _on_images(result, *operands)
    return _as_channels_last(result, operands[0].ndim, *operands)


def _conv3d(result: Any, *operands: Any) -> Any:
    """torch's kernel for doubles knows no other format."""
    ranks = () if type(result) is Tensor and result.dtype is paddle.float64 else (5,)
    return _keeping_channels_last(ranks, 0, 1)(result, *operands)


def _max_pool1d(result: Any, *operands: Any) -> Any:
    """Where it needs no indices, torch has another kernel."""
    return result if isinstance(result, Tensor) and result.stop_gradient else _on_sequences(result, *operands)


def _are_channels_last(tensors: Any) -> bool:
    is_laid_out = type(tensors) in (list, tuple) and getattr(tensors[0], "_torch_layout", None)
    return bool(is_laid_out) and all(map(_is_channels_last, tensors))


def _cat(result: Any, tensors: Any = None, *_: Any) -> Any:
    return _as_channels_last(result, tensors[0].ndim) if _are_channels_last(tensors) else result


def _stack(result: Any, tensors: Any = None, dim: Any = 0) -> Any:
    """torch joins the tensors along `dim`, and then splits that dimension in two."""
    if not _are_channels_last(tensors) or (dim := int(dim) % result.ndim) == result.ndim - 1:
        return result
    order = [each + (each >= dim) for each in stride_orders.channels_last(result.ndim - 1)]
    order.insert(order.index(dim + 1) + 1, dim)
    return in_order(result, tuple(order))


def _diff(result: Any, *operands: Any) -> Any:
    tensors = [each for each in operands if isinstance(each, Tensor)]
    is_copy = len(operands) > 1 and type(operands[1]) is int and operands[1] == 0
    return _cat(result, tensors) if len(tensors) > 1 and not is_copy else _like_input(result, *operands)


def _inner(result: Any, *operands: Any) -> Any:
    return (
        pointwise(result, *operands) if any(getattr(each, "ndim", 1) == 0 for each in operands) else _row_major(result)
    )


def column_major(result: Any, *operands: Any) -> Any:
    """Each matrix of the result lies by columns, as LAPACK leaves it. A vector for each matrix is no matrix."""
    if type(result) is Tensor:
        return result if (ndim := result.ndim) < 2 else in_order(result, stride_orders.column_major(ndim), *operands)
    ranks = [each.ndim for each in _tensors_of(result)]
    for each, ndim in zip(_tensors_of(result), ranks):
        if ndim == max(ranks):
            column_major(each, *operands)
    return result


def _spectrogram(result: Any, *_: Any) -> Any:
    """Frequencies vary faster than frames. A real result ends in a dimension for the two parts."""
    if type(result) is not Tensor or kind(result.dtype) == COMPLEX:
        return column_major(result)
    last = result.ndim - 1
    return in_order(result, (last, last - 2, last - 1, *row_major(last - 2)))


def _as_it_lies(result: Any, *_: Any) -> Any:
    """For an operation that ends in the same transpose as torch's."""
    if type(result) is Tensor and not hasattr(result, "_link"):
        result._torch_layout = None if native_is_contiguous(result) else AS_IT_LIES
    return result


def _set_by_definition(result: Any, *_: Any) -> Any:
    """For an operation that needs its options to tell the layout, or passes on that of its last step."""
    return result


def _each(names: str, rule: Rule | None) -> dict[str, Rule | None]:
    return dict.fromkeys(names.split(), rule)


def _pools(axes: int) -> str:
    names = "avg_pool{}d lp_pool{}d adaptive_avg_pool{}d max_pool{}d_with_indices adaptive_max_pool{}d"
    return f"{names} adaptive_max_pool{{}}d_with_indices".replace("{}", str(axes))


# Operations by their name, and else by their module. `python -m tests.opinfo.strides` compares them with torch.
_RULES = {
    **_each("clone fill flip fliplr flipud sort msort argsort max min normalize", pointwise),
    **_each("masked_fill mvlgamma logsigmoid rrelu gumbel_softmax softmin item tolist", None),
    **_each("kl_div hinge_embedding_loss", _pointwise_by(1, 0)),
    **_each("margin_ranking_loss gaussian_nll_loss", _pointwise_by(2, 0, 1)),
    "binary_cross_entropy_with_logits": _pointwise_by(1),
    **_each("glu local_response_norm addr index_fill index_put put", _like_input),
    **_each("diagonal_scatter select_scatter slice_scatter", _like_input),
    **_each("group_norm rms_norm roll fftshift ifftshift", _on_images),
    **_each("pixel_shuffle pixel_unshuffle channel_shuffle", _on_images),
    **_each(f"{_pools(2)} max_pool2d max_unpool2d", _keeping_channels_last((4,), 0)),
    **_each("max_pool3d max_pool3d_with_indices", _keeping_channels_last((5,), 0)),
    **_each(_pools(1), _on_sequences),
    **_each("conv1d conv_transpose1d", _keeping_channels_last((3,), 1)),
    **_each("conv2d conv_transpose2d", _keeping_channels_last((4,), 0, 1)),
    **_each("conv3d conv_transpose3d", _conv3d),
    "convolution": _keeping_channels_last((4, 5), 0, 1),
    **_each("cat hstack vstack dstack column_stack", _cat),
    **_each("batch_norm native_batch_norm", _batch_norm),
    "einsum": _as_it_lies,
    "stack": _stack,
    "diff": _diff,
    "inner": _inner,
    "pad": _on_images_unless("circular"),
    "interpolate": _on_images_unless("area"),
    "max_pool1d": _max_pool1d,
    "stft": _spectrogram,
    **_each("cholesky cholesky_ex cholesky_inverse cholesky_solve inv inv_ex inverse svd eig eigh qr", column_major),
    **_each("geqrf orgqr ormqr householder_product lu_factor lu_factor_ex triangular_solve", column_major),
    **_each("ldl_factor ldl_factor_ex ldl_solve solve_triangular nonzero argwhere", column_major),
    **_each("solve solve_ex lu_solve tensorinv matrix_power", _set_by_definition),
    **_each("unique unique_consecutive rot90 where_method", _set_by_definition),
    "contiguous": functools.partial(pointwise, memory_format=constants.contiguous_format),
}
_RULES_OF_MODULES = {
    **_each(".elementwise. .activation .dropouts .elementwise_losses _ops.conversions .special.", pointwise),
    ".fft": _set_by_definition,
}
# The others have nothing to do unless an operand has a layout.
_UNCONDITIONAL = frozenset({_cat, _stack, column_major, _spectrogram, _as_it_lies})


def rule_for(definition: Any) -> Rule | None:
    """None for an operation whose result is row-major."""
    for name in (definition.__qualname__, definition.__name__):
        if name in _RULES:
            return _RULES[name]
    return next((rule for part, rule in _RULES_OF_MODULES.items() if part in definition.__module__), None)
