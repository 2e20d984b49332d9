"""Activations and softmax of large float32 tensors, on the kernels of oneDNN that torch uses too."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._core.dtypes import Tensor
from . import onednn
from .arrays import array_of, empty, is_large_float
from .copies import contiguous
from .onednn import DIFF_DST, DIFF_SRC, DST, SRC, TRAINING, Layouts, primitive, run
from .sums import summed

GELU_TANH, SILU, GELU = 0x2B, 0x2C, 0x31
SOFTMAX, LOG_SOFTMAX = 0x30000, 0x30001


def suits(tensor: Tensor) -> bool:
    """A kernel is compiled for each shape, which only a tensor of this size repays."""
    return onednn.AVAILABLE and is_large_float(tensor, 1 / 16)


def _forward(layouts: Layouts, algorithm: int, dim: int | None) -> Any:
    name, options = ("eltwise", (1.0, 0.0)) if dim is None else ("softmax", (dim,))
    return primitive(f"{name}_forward", TRAINING, algorithm, layouts.given(SRC), layouts.given(DST), *options)


def _backward(layouts: Layouts, algorithm: int, dim: int | None) -> Any:
    name, saved, options = ("eltwise", SRC, (1.0, 0.0)) if dim is None else ("softmax", DST, (dim,))
    return primitive(f"{name}_backward", algorithm, *map(layouts.given, (DIFF_SRC, DIFF_DST, saved)), *options, None)


def forward(algorithm: int, input: Tensor, dim: int | None = None) -> Tensor:
    """With no gradient. `dim` is that of a softmax."""
    output = empty(input.shape)
    run(_forward, {SRC: contiguous(input), DST: output}, algorithm, dim)
    return output


def exact_softmax(input: Tensor, dim: int) -> Tensor:
    """With the subnormal weights that oneDNN rounds to zero, and a whole row of NaN for one."""
    scores, output = array_of(input), empty(input.shape)
    with np.errstate(all="ignore"):
        weights = np.subtract(scores, scores.max(dim, keepdims=True), array_of(output))
        np.exp(weights, weights)
        weights /= array_of(summed(output, [dim], True))
    return output


def backward(algorithm: int, grad: Tensor, saved: Tensor, dim: int | None = None) -> Tensor:
    """`saved` is an activation's input, or the output of a softmax."""
    operands = {
        DIFF_SRC: empty(saved.shape),
        DIFF_DST: contiguous(grad),
        SRC if dim is None else DST: contiguous(saved),
    }
    run(_backward, operands, algorithm, dim)
    return operands[DIFF_SRC]
