"""Layer normalisation of float32 over the last dimension, with a weight and a bias. Paddle's gradient is slow."""

from __future__ import annotations

from typing import Any

from paddle import _C_ops

from .._core.dtypes import Tensor
from .arrays import empty
from .copies import contiguous
from .onednn import DIFF_DST, DIFF_SRC, DST, SRC, TRAINING, Layouts, primitive, run

_MEAN, _VARIANCE, _SCALE, _SHIFT, _DIFF_SCALE, _DIFF_SHIFT = 49, 50, 51, 52, 255, 256
_ALL_GRADIENTS, _WITH_SCALE_AND_SHIFT = 128, 6


def _forward(layouts: Layouts, eps: float) -> Any:
    operands = map(layouts.given, (SRC, DST, _MEAN))
    return primitive("layer_normalization_forward", TRAINING, *operands, eps, _WITH_SCALE_AND_SHIFT)


def _backward(layouts: Layouts, eps: float) -> Any:
    operands = map(layouts.given, (DIFF_SRC, DIFF_DST, SRC, _MEAN))
    return primitive("layer_normalization_backward", _ALL_GRADIENTS, *operands, eps, _WITH_SCALE_AND_SHIFT, None)


def _rows(tensor: Tensor) -> Tensor:
    return _C_ops.reshape(contiguous(tensor), [-1, tensor.shape[-1]])


class LayerNorm:
    """One call, which keeps its statistics for the backward pass."""

    def __init__(self, eps: float) -> None:
        self.eps = eps

    def forward(self, input: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        rows, output = _rows(input), empty(input.shape)
        self.statistics = {_MEAN: empty(rows.shape[:1]), _VARIANCE: empty(rows.shape[:1])}
        operands = {SRC: rows, DST: _rows(output), _SCALE: contiguous(weight), _SHIFT: contiguous(bias)}
        run(_forward, operands | self.statistics, self.eps)
        return output

    def backward(self, grad: Tensor, input: Tensor, weight: Tensor, bias: Tensor) -> list[Tensor]:
        found = [empty(input.shape), empty(weight.shape), empty(weight.shape)]
        operands = {SRC: _rows(input), DIFF_DST: _rows(grad), _SCALE: contiguous(weight), _SHIFT: contiguous(bias)}
        operands |= self.statistics
        run(_backward, operands | {DIFF_SRC: _rows(found[0]), _DIFF_SCALE: found[1], _DIFF_SHIFT: found[2]}, self.eps)
        return found
