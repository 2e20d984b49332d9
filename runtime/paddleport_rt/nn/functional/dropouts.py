"""The dropout family."""

from __future__ import annotations

import warnings

import paddle
from paddle import _C_ops

from ..._core import higher_order, random
from ..._core.dims import is_empty, is_open
from ..._core.dtypes import Tensor
from ..._core.registry import operation
from ..._core.second_order import is_recording
from ..._core.values import is_on_card
from ._shared import apply, check_floating

_SELU_SATURATION = 1.7580993408473766


def _is_active(input: Tensor, p: float, training: bool) -> bool:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout needs 0 <= p <= 1, not {p}")
    return bool(training) and p != 0 and not is_empty(input)


def kept_mask(input: Tensor, p: float, whole_channels: bool) -> Tensor:
    """Ones where values stay."""
    check_floating(input, "dropout")
    if whole_channels and input.ndim < 2:
        raise RuntimeError("dropping whole channels needs an input of shape (N, C, ...)")
    shape = [*input.shape[:2], *[1] * (input.ndim - 2)] if whole_channels else input.shape
    if is_open(*shape):
        axes = list(range(2, input.ndim)) if whole_channels else []
        ones = paddle.ones_like(paddle.slice(input, axes, [0] * len(axes), [1] * len(axes)) if axes else input)
        return _C_ops.dropout(ones, None, float(p), False, "downgrade_in_infer", 0, False)
    return random.draw("bernoulli", shape, input.dtype, p=1 - p)


def drop(input: Tensor, p: float, training: bool, inplace: bool, *, whole_channels: bool, alpha: bool) -> Tensor:
    if not _is_active(input, p, training):
        return input
    if p == 1:
        return apply(lambda x: x * 0, input, inplace)
    kept = kept_mask(input, p, whole_channels)
    if not alpha:
        return apply(lambda x: x * (kept / (1 - p)), input, inplace)
    scale = ((_SELU_SATURATION**2 * p + 1) * (1 - p)) ** -0.5
    return apply(lambda x: x * (kept * scale) + (kept - 1 + p) * (_SELU_SATURATION * scale), input, inplace)


def _dropped(x: Tensor, p: float) -> Tensor:
    """Paddle's kernel has no second derivative. Its mask is smaller, so a card keeps it until one seems likely."""
    if is_recording(x) and (higher_order.expected or not is_on_card(x)):
        return _C_ops.multiply(x, _dropped(paddle.ones_like(x), p))
    return _C_ops.dropout(x, None, p, False, "upscale_in_train", 0, False)


@operation
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if not _is_active(input, p, training):
        return input
    if p == 1 or random.source is not random.sample:  # a replayed mask cannot enter the fused kernel
        return drop(input, p, training, inplace, whole_channels=False, alpha=False)
    return apply(lambda x: _dropped(x, float(p)), input, inplace)


def _drop_channels(input: Tensor, p: float, training: bool, inplace: bool, batched: bool) -> Tensor:
    if batched or not _is_active(input, p, training):
        return drop(input, p, training, inplace, whole_channels=True, alpha=False)
    return apply(
        lambda x: paddle.squeeze(_drop_channels(paddle.unsqueeze(x, 0), p, True, False, True), 0), input, inplace
    )


@operation
def dropout1d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d takes (N, C, L) or (C, L), not a {input.ndim}-d tensor")
    return _drop_channels(input, p, training, inplace, input.ndim == 3)


@operation
def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if input.ndim != 4:
        warnings.warn(
            f"dropout2d: Received a {input.ndim}D input, and takes dimension 1 for its channels", stacklevel=3
        )
    return _drop_channels(input, p, training, inplace, True)


@operation
def dropout3d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop_channels(input, p, training, inplace, input.ndim == 5)


@operation
def alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return drop(input, p, training, inplace, whole_channels=False, alpha=True)


@operation
def feature_alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return drop(input, p, training, inplace, whole_channels=True, alpha=True)
