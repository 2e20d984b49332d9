"""Activations and softmax of large float32 tensors, on the kernels of oneDNN that torch uses too."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from paddle import _C_ops

from .._core.dtypes import Tensor
from . import onednn
from .arrays import array_of, empty, is_large_float
from .copies import contiguous, copy_into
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


def _run(describe: Any, algorithm: int, dim: int | None, role: int, inputs: dict[int, Tensor]) -> Tensor:
    """`role` is the result's. oneDNN has a quick softmax only along the last dimension."""
    shape = next(iter(inputs.values())).shape
    if dim is None or dim == len(shape) - 1:
        operands = {role: empty(shape), **{own: contiguous(tensor) for own, tensor in inputs.items()}}
        run(describe, operands, algorithm, dim)
        return operands[role]

    def swapped(tensor: Tensor) -> Tensor:
        planes = _C_ops.reshape(contiguous(tensor), [math.prod(shape[:dim]), shape[dim], -1])
        return _C_ops.transpose(planes, [0, 2, 1])

    result = _run(describe, algorithm, 2, role, {own: swapped(tensor) for own, tensor in inputs.items()})
    copy_into(swapped(output := empty(shape)), result)
    return output


def forward(algorithm: int, input: Tensor, dim: int | None = None) -> Tensor:
    """With no gradient. `dim` is that of a softmax."""
    return _run(_forward, algorithm, dim, DST, {SRC: input})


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
    return _run(_backward, algorithm, dim, DIFF_SRC, {DIFF_DST: grad, SRC if dim is None else DST: saved})
