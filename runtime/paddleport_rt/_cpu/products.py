"""Matrix products of large tensors: float32 without slow copies, and bfloat16 without widening the weights."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor, cast
from .._core.second_order import fused_kernel, is_recording
from . import onednn
from .arrays import LARGE, all_in_host_memory, array_of, empty, is_large, native_is_contiguous
from .copies import contiguous, dense
from .onednn import BIAS, DST, SRC, WEIGHTS, Layouts
from .sums import summed


def _swapped(tensor: Tensor) -> Tensor:
    last = tensor.ndim - 1
    return _C_ops.transpose(tensor, [*range(last - 1), last, last - 1])


def _as_stored(tensor: Tensor, flipped: bool) -> tuple[Tensor, bool]:
    """The kernel reads a transposed matrix where it lies."""
    # A small matrix too, so that `x @ w.T` and `linear(x, w)` round alike, as they do in torch.
    if not (is_large(tensor) or (tensor.ndim == 2 and tensor.strides[0] == 1 and 0 not in tensor.shape)):
        return tensor, flipped
    if tensor.ndim > 1 and tensor.strides[-2] == 1:
        return dense(_swapped(tensor)), not flipped
    return dense(tensor), flipped


def matmul(left: Tensor, right: Tensor, flip_left: bool = False, flip_right: bool = False) -> Tensor:
    """Paddle's kernel."""
    if left.dtype is paddle.bfloat16 and not flip_left and right.ndim == 2:
        weight = right if flip_right else _swapped(right)
        if suits_linear(left, weight, None):
            return linear(left, weight, None)
    if isinstance(left, Tensor) and not native_is_contiguous(left):
        left, flip_left = _as_stored(left, flip_left)
    if isinstance(right, Tensor) and not native_is_contiguous(right):
        right, flip_right = _as_stored(right, flip_right)
    return _C_ops.matmul(left, right, flip_left, flip_right)


def _describe(layouts: Layouts) -> Any:
    return onednn.primitive("matmul", *map(layouts.given, (SRC, WEIGHTS, BIAS, DST)))


def _in_bfloat16(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """Summed in float32 and rounded once."""
    rows, columns = _rows(contiguous(input)), _C_ops.transpose(weight, [1, 0])
    if not (native_is_contiguous(weight) or native_is_contiguous(columns)):
        columns = contiguous(columns)
    output = empty([rows.shape[0], weight.shape[0]], paddle.bfloat16)
    operands = {SRC: rows, WEIGHTS: columns, DST: output}
    if bias is not None:
        operands[BIAS] = _C_ops.reshape(contiguous(bias), [1, -1])
    onednn.run(_describe, operands)
    return _C_ops.reshape(output, [*input.shape[:-1], -1])


def _rows(tensor: Tensor) -> Tensor:
    return _C_ops.reshape(dense(tensor), [-1, tensor.shape[-1]])


def _forward(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if input.dtype is paddle.bfloat16:
        return _in_bfloat16(input, weight, bias)
    output = matmul(dense(input), weight, False, True)
    if bias is not None:
        with np.errstate(all="ignore"):
            np.add(values := array_of(output), array_of(bias), values)
    return output


def suits_linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> bool:
    """Whether `linear` is quicker for these operands of one dtype, which have elements."""
    if not isinstance(input, Tensor):
        return False
    shape, sizes, dtype = input.shape, weight.shape, input.dtype
    if dtype is paddle.float32:  # for the bias, and for a gradient that has strides
        work = math.prod(shape[:-1]) * sizes[0]
    else:
        work = math.prod(sizes) if onednn.takes(input) else 0
    if work < 4 * LARGE or len(sizes) != 2 or shape[-1:] != sizes[1:] or weight.dtype is not dtype:
        return False
    return all_in_host_memory(input, weight, bias) and (bias is None or bias.shape == sizes[:1])


def _product(left: Tensor, right: Tensor) -> Tensor:
    return matmul(left, right) if left.dtype is paddle.float32 else linear(left, _swapped(right), None)


def linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if not is_recording(input, weight, bias):
        return _forward(input, weight, bias)
    shape, wanted = input.shape, [each is not None and not each.stop_gradient for each in (input, weight, bias)]

    def gradients(grad: Tensor, x: Any, w: Any, _: Any) -> list[Tensor | None]:
        grad = _rows(grad)
        return [
            _C_ops.reshape(_product(grad, w), shape) if wanted[0] else None,
            _product(_swapped(grad), _rows(x)) if wanted[1] else None,
            cast(summed(cast(grad, paddle.float32), [0], False), grad.dtype) if wanted[2] else None,
        ]

    reads = wanted[1], wanted[0], False
    return fused_kernel(_forward, gradients, input, weight, bias, grad_kernel=gradients, reads=reads)
