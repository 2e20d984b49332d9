"""Which layout torch gives the result of each operation."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle

from .._cpu.arrays import native_is_contiguous
from . import constants, stride_orders
from .dtypes import COMPLEX, Tensor, kind
from .layouts import AS_IT_LIES, format_of, geometry, in_order, is_new, pointwise, tensors_of
from .stride_orders import row_major

Rule = Callable[..., Any]  # from a result and the operands to that result, with its layout


def following(rule: Rule | None, result: Any, operands: tuple[Any, ...]) -> Any:
    """Apply an operation's rule. One that has none must not pass on the layout of one of its own steps."""
    if rule is None:
        if type(result) is Tensor and result._torch_layout and result._torch_layout.steps:
            is_own = not hasattr(result, "_link") and is_new(result, operands)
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
    return in_order(result, stride_orders.pointwise_order(tuple(input.shape), geometry(input)), *operands)


def _row_major(result: Any, *operands: Any) -> Any:
    for each in tensors_of(result):
        in_order(each, row_major(each.ndim), *operands)
    return result


def _is_channels_last(tensor: Any, ranks: tuple[int, ...] = (4, 5)) -> bool:
    if not (isinstance(tensor, Tensor) and tensor._torch_layout and tensor.ndim in ranks):
        return False
    return stride_orders.suggests_channels_last(*geometry(tensor))


def _as_channels_last(result: Any, ndim: int, *operands: Any) -> Any:
    """A result with one dimension less has no batch."""
    order = stride_orders.channels_last(ndim)
    for each in tensors_of(result):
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
    ranks = [each.ndim for each in tensors_of(result)]
    for each, ndim in zip(tensors_of(result), ranks):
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
