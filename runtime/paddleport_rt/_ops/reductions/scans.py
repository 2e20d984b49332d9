"""Running sums, products and extremes."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from ..._core.adjoints import with_adjoint
from ..._core.dims import is_empty, wrap_dim
from ..._core.dtypes import COMPLEX, FLOATING, DType, Tensor, cast, conjugate, kind
from ..._core.overlaps import check_distinct
from ..._core.registry import op, register
from ..._core.results import ValuesIndices
from ..._core.writes import call_in_place
from ..elementwise.operands import Formula, float32, float64, pointwise, select
from ..elementwise.transcendental import logaddexp
from .axes import accumulator_dtype, part

# torch keeps the running value in double precision.
_RUNNING_DTYPES = (paddle.int64, paddle.int64, float64, paddle.complex128)
_SHORT_SUM = 256  # too few terms for that to show


def _scan(formula: Formula, input: Tensor, dim: int, dtype: DType) -> Tensor:
    dim, x = wrap_dim(dim, input.ndim), cast(input, dtype)
    if is_empty(x) or not x.ndim:
        return _C_ops.assign(x)
    if x.dtype is float32 and formula is _running_sum and 0 < x.shape[dim] <= _SHORT_SUM:
        return formula(x, dim)
    return cast(formula(cast(x, _RUNNING_DTYPES[kind(dtype)]), dim=dim), dtype)


def _running_sum(x: Tensor, dim: int) -> Tensor:
    return _C_ops.cumsum(x, dim, False, False, False)


def _running_product_adjoint(x: Tensor, result: Tensor, grad: Tensor, dim: int) -> Tensor:
    x, size = conjugate(x), x.shape[dim]
    if size == 1:
        return grad
    before = paddle.concat([paddle.ones_like(part(x, dim, 0, 1)), _running_product(part(x, dim, 0, -1), dim=dim)], dim)
    # Solve grad[i] += x[i + 1] * grad[i + 1] in doubling steps. It needs no division, so zeros are harmless.
    factor, step = part(x, dim, 1), 1
    while step < size:
        carried = part(grad, dim, 0, -step) + factor * part(grad, dim, step)
        grad = paddle.concat([carried, part(grad, dim, -step)], dim)
        if 2 * step < size:
            factor = part(factor, dim, 0, -step) * part(factor, dim, step)
        step *= 2
    return before * grad


@with_adjoint(_running_product_adjoint)
def _running_product(x: Tensor, dim: int) -> Tensor:
    return _C_ops.cumprod(x, dim, False, False)


@op()
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    return _scan(_running_sum, input, dim, accumulator_dtype(input, dtype))


@op()
def cumprod(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    return _scan(_running_product, input, dim, accumulator_dtype(input, dtype))


def _in_own_dtype(scan: Formula) -> Formula:
    def update(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
        if dtype is not None and dtype != input.dtype:
            raise RuntimeError(f"Bad in-place call: input tensor dtype {input.dtype} and dtype {dtype} should match")
        check_distinct(input)
        return call_in_place(scan, input, (dim,), {"dtype": input.dtype})

    return update


register("cumsum_", _in_own_dtype(cumsum), function=False)
register("cumprod_", _in_own_dtype(cumprod), function=False)


def _running_extreme(kernel: Formula, input: Tensor, dim: int) -> ValuesIndices:
    dim = wrap_dim(dim, input.ndim)
    if is_empty(input) or not input.ndim:
        return ValuesIndices(_C_ops.assign(input), paddle.zeros(input.shape, paddle.int64))
    index = pointwise(lambda x: kernel(x, dim, paddle.int64)[1], input.detach(), highest=FLOATING)
    return ValuesIndices(pointwise(lambda x: _C_ops.take_along_axis(x, index, dim), input), index)


@op()
def cummax(input: Tensor, dim: int) -> ValuesIndices:
    return _running_extreme(_C_ops.cummax, input, dim)


@op()
def cummin(input: Tensor, dim: int) -> ValuesIndices:
    return _running_extreme(_C_ops.cummin, input, dim)


def _running_log_sum(x: Tensor, dim: int) -> Tensor:
    if kind(x.dtype) == COMPLEX:  # the branch of each logarithm depends on the one before
        results = [part(x, dim, 0, 1)]
        for position in range(1, x.shape[dim]):
            results.append(logaddexp(part(x, dim, position, position + 1), results[-1]))
        return paddle.concat(results, dim)
    peak = _C_ops.cummax(x.detach(), dim, paddle.int64)[0]
    return select(paddle.isfinite(peak), _C_ops.logcumsumexp(x, dim, False, False, False), peak)


@op()
def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    if kind(input.dtype) < FLOATING:
        raise RuntimeError(f"logcumsumexp is not implemented for {input.dtype}")
    return _scan(_running_log_sum, input, dim, input.dtype)
