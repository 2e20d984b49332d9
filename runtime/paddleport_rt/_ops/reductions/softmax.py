"""softmax and its logarithm.

Paddle's CPU kernels treat a score more than 64 below the largest as exactly 64 below, so a masked score would get a
probability above zero and a finite logarithm. Their result stands only if no score was that low.
"""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core.dims import is_empty, wrap_dim
from ..._core.dtypes import FLOATING, DType, Tensor, cast, kind
from ..._core.registry import op
from ..elementwise.operands import Formula, is_readable, is_wide_float, pointwise

_CLIPPED = math.exp(-63.9)


def _shifted(x: Tensor, dim: int) -> Tensor:
    return _C_ops.subtract(x, _C_ops.max(x.detach(), [dim], True))


def _softmax(x: Tensor, dim: int) -> Tensor:
    if isinstance(x, paddle.Tensor):
        result = _C_ops.softmax(x, dim)
        if not is_readable(x) or result.numpy().min() > _CLIPPED:
            return result
    weights = _C_ops.exp(_shifted(x, dim))
    return _C_ops.divide(weights, _C_ops.sum(weights, [dim], None, True))


def _log_softmax(x: Tensor, dim: int) -> Tensor:
    shifted = _shifted(x, dim)
    return _C_ops.subtract(shifted, _C_ops.log(_C_ops.sum(_C_ops.exp(shifted), [dim], None, True)))


def _normalize(formula: Formula, input: Tensor, dim: int, dtype: DType | None) -> Tensor:
    dim = wrap_dim(dim, input.ndim)
    if dtype is not None:
        input = cast(input, dtype)
    if kind(input.dtype) != FLOATING:
        raise NotImplementedError(f"softmax is not implemented for {input.dtype}")
    if is_empty(input):
        return _C_ops.assign(input)
    if not input.ndim:
        return paddle.reshape(_normalize(formula, paddle.reshape(input, [1]), 0, None), [])
    return formula(input, dim) if is_wide_float(input) else pointwise(lambda x: formula(x, dim), input)


@op()
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    return _normalize(_softmax, input, dim, dtype)


@op()
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    return _normalize(_log_softmax, input, dim, dtype)


@op(method=False)
def _softmax_backward_data(grad_output: Tensor, output: Tensor, dim: int, input_dtype: DType) -> Tensor:
    weighted = grad_output * output
    if not is_empty(output):
        weighted = weighted - output * paddle.sum(weighted, wrap_dim(dim, output.ndim), keepdim=True)
    return cast(weighted, input_dtype)
