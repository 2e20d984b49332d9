"""softmax and its logarithm.

Paddle's CPU kernels treat a score more than 64 below the largest as exactly 64 below, so a masked score would get a
probability above zero and a finite logarithm. The kernel serves only where no score is that low.
"""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.adjoints import with_adjoint
from ..._core.dims import is_empty, wrap_dim
from ..._core.dtypes import FLOATING, DType, Tensor, cast, kind
from ..._core.kernel_traits import softmax_is_unclipped
from ..._core.registry import op
from ..._core.second_order import is_recording
from ..._core.values import FEW, spread
from ..._cpu import activations
from ..._cpu.arrays import array_of
from ..._cpu.copies import dense
from ..elementwise.operands import Formula, float32, is_wide_float, pointwise
from ..elementwise.transcendental import vanishing_exp

_KERNEL_RANGE = 64


def _shifted(x: Tensor, dim: int) -> Tensor:
    return _C_ops.subtract(x, _C_ops.max(x.detach(), [dim], True))


def _sum(x: Tensor, dim: int) -> Tensor:
    return _C_ops.sum(x, [dim], None, True)


def _weights(shifted: Tensor) -> Tensor:
    # The clip changes no result, and spares the processor its slow subnormal numbers.
    return vanishing_exp(higher_order.clip(shifted, -120.0 if shifted.dtype is float32 else -800.0))


def softmax_gradient(result: Tensor, grad: Tensor, dim: int) -> Tensor:
    if paddle.is_grad_enabled():
        return result * (grad - _sum(grad * result, dim))
    if activations.suits(result):
        return activations.backward(activations.SOFTMAX, grad, result, dim)
    return _C_ops.softmax_grad(result, grad, dim)


@with_adjoint(lambda x, result, grad, dim, in_range: softmax_gradient(result, grad, dim))
def _unclipped_softmax(x: Tensor, dim: int, in_range: bool) -> Tensor:
    if activations.suits(x):
        return activations.forward(activations.SOFTMAX, x, dim) if in_range else activations.exact_softmax(x, dim)
    weights = _weights(_shifted(x, dim))
    return _C_ops.divide(weights, _sum(weights, dim))


def _softmax(x: Tensor, dim: int) -> Tensor:
    in_range = isinstance(x, Tensor) and (softmax_is_unclipped(x) or spread(x, unknown=math.inf) < _KERNEL_RANGE)
    # Paddle's own does not keep the input for its gradient.
    if in_range and (not activations.suits(x) or (is_recording(x) and dim == x.ndim - 1)):
        return _C_ops.softmax(dense(x), dim)
    return _unclipped_softmax(x, dim=dim, in_range=in_range)


def _log_softmax_adjoint(x: Tensor, result: Tensor, grad: Tensor, dim: int) -> Tensor:
    if activations.suits(result) and not paddle.is_grad_enabled():
        return activations.backward(activations.LOG_SOFTMAX, grad, result, dim)
    if softmax_is_unclipped(result) and not paddle.is_grad_enabled():
        return _C_ops.log_softmax_grad(result, grad, dim)
    return grad - _weights(result) * _sum(grad, dim)


@with_adjoint(_log_softmax_adjoint)
def _unclipped_log_softmax(x: Tensor, dim: int) -> Tensor:
    if activations.suits(x) and array_of(x).max() < math.inf:  # oneDNN does not spread a NaN over its row
        return activations.forward(activations.LOG_SOFTMAX, x, dim)
    if softmax_is_unclipped(x):
        return _C_ops.log_softmax(x, dim)
    shifted = _shifted(x, dim)
    return _C_ops.subtract(shifted, _C_ops.log(_sum(_C_ops.exp(_C_ops.clip(shifted, -80.0, math.inf)), dim)))


def _log_softmax(x: Tensor, dim: int) -> Tensor:
    is_few = isinstance(x, Tensor) and not is_recording(x) and math.prod(x.shape) <= FEW
    if is_few and spread(x, unknown=math.inf) < _KERNEL_RANGE:
        return _C_ops.log_softmax(x, dim)
    return _unclipped_log_softmax(x, dim=dim)


def _normalize(formula: Formula, input: Tensor, dim: int, dtype: DType | None) -> Tensor:
    shape = input.shape
    dim = wrap_dim(dim, len(shape))
    if dtype is None and shape and 0 not in shape and is_wide_float(input):
        return formula(input, dim=dim)
    if dtype is not None:
        input = cast(input, dtype)
    if is_empty(input):
        return _C_ops.assign(input)
    if kind(input.dtype) != FLOATING:
        raise NotImplementedError(f"softmax is not implemented for {input.dtype}")
    if not input.ndim:
        return paddle.reshape(_normalize(formula, paddle.reshape(input, [1]), 0, None), [])
    return formula(input, dim=dim) if is_wide_float(input) else pointwise(lambda x: formula(x, dim=dim), input)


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
