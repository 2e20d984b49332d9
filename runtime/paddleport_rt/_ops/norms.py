"""Norms and distances. As in torch, their gradient at zero is zero."""

from __future__ import annotations

import math

import paddle
from paddle import _C_ops

from .._core import higher_order
from .._core.adjoints import with_adjoint
from .._core.autocast import autocasts_to_float32
from .._core.dims import broadcast_shape, empty_result, is_empty, is_open, surely, wrap_dim
from .._core.dtypes import COMPLEX, FLOATING, DType, Tensor, cast, kind, real_dtype
from .._core.promotion import check_same_dtype, promote, promote_types
from .._core.registry import op
from .._core.second_order import is_recording
from .._core.values import FEW, may_have_nan
from .._cpu.copies import dense
from .._cpu.sums import summed
from .elementwise.complex_numbers import absolute
from .elementwise.operands import is_wide_float, is_zero, select
from .elementwise.transcendental import sqrt
from .products import product
from .reductions.axes import axes_of, reduce_nothing


def in_norm_dtype(name: str, input: Tensor, dtype: DType | None) -> Tensor:
    if kind(input.dtype) < FLOATING:
        raise RuntimeError(f"{name} needs floating or complex values, not {input.dtype}")
    if dtype is None:
        return input
    if kind(dtype) != kind(input.dtype) or promote_types(input.dtype, dtype) != dtype:
        raise RuntimeError(f"{name}: dtype={dtype} is narrower than the input's {input.dtype}")
    return cast(input, dtype)


def _raised(base: Tensor, exponent: float) -> Tensor:
    """Paddle rounds an exponent that is a number to float32."""
    return paddle.pow(
        base, paddle.full([], exponent, base.dtype) if base.dtype is paddle.float64 and exponent % 1 else exponent
    )


def _power(base: Tensor, exponent: float) -> Tensor:
    """A power of non-negative numbers whose slope at zero is zero."""
    if exponent >= 1 or base.stop_gradient:
        return sqrt(base) if exponent == 0.5 else _raised(base, exponent)
    is_zero = _C_ops.logical_not(cast(base, paddle.bool))
    shift = cast(is_zero, base.dtype)
    if exponent < 0:
        return paddle.where(is_zero, paddle.full_like(base, math.inf), _raised(base + shift, exponent))
    shifted = _C_ops.add(base, shift)
    return _C_ops.multiply(sqrt(shifted) if exponent == 0.5 else _raised(shifted, exponent), 1 - shift)


def _extreme_magnitude(values: Tensor, largest: bool, dims: list[int], keepdim: bool) -> Tensor:
    """The largest or smallest value. It is NaN if one of them is, and then passes on no gradient."""
    reduce = paddle.amax if largest else paddle.amin
    if not may_have_nan(values):
        return reduce(values, dims, keepdim)
    is_nan = paddle.isnan(values)
    return select(paddle.any(is_nan, dims, keepdim), math.nan, reduce(select(is_nan, 0, values), dims, keepdim))


def _suits_kernel(input: Tensor, shape: list[int]) -> bool:
    """Paddle's own norm is one call, but slow on many elements, and has no second derivative."""
    is_small = isinstance(input, Tensor) and bool(shape) and 0 < math.prod(shape) <= FEW
    return is_small and is_wide_float(input) and not is_recording(input)


def p_norm(input: Tensor, order: float, dims: list[int], keepdim: bool) -> Tensor:
    """The vector norm of a floating or complex tensor over non-negative dimensions."""
    dtype, shape = input.dtype, input.shape
    if order == 2 and len(dims) in (1, len(shape)) and _suits_kernel(input, shape):
        return _C_ops.p_norm(input, 2.0, dims[0], 0.0, keepdim, len(dims) > 1)
    if 0 in shape:
        if (order < 0 or order == math.inf) and any(shape[dim] == 0 for dim in dims):
            raise RuntimeError(f"cannot compute the {order} norm of an empty dimension: the operation has no identity")
        return reduce_nothing(input, dims, keepdim, 0, real_dtype(dtype))
    if dtype is paddle.float16 or dtype is paddle.bfloat16:  # squares overflow
        return cast(p_norm(cast(input, paddle.float32), order, dims, keepdim), dtype)
    if not shape:
        return p_norm(paddle.reshape(input, [1]), order, [0], False)
    if order == 2:
        input = paddle.abs(input) if kind(dtype) == COMPLEX else input
        return _power(summed(higher_order.square(dense(input)), dims, keepdim), 0.5)
    magnitude = absolute(input)
    if order == 1:
        return paddle.sum(magnitude, dims, keepdim=keepdim)
    if order == 0:
        count = paddle.sum(cast(cast(magnitude, paddle.bool), magnitude.dtype), dims, keepdim=keepdim)
        return count + empty_result([], count.dtype, magnitude)
    if math.isinf(order):
        return _extreme_magnitude(magnitude, order > 0, dims, keepdim)
    return _power(paddle.sum(_power(magnitude, order), dims, keepdim=keepdim), 1 / order)


def _norm_of_all(input: Tensor, p: float) -> Tensor:
    return p_norm(in_norm_dtype("norm", input, None), float(p), axes_of(input, None), False)


@op(method=False)
def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0) -> Tensor:
    if dim == -1:
        return _norm_of_all(v, pow)
    others = [axis for axis in range(v.ndim) if axis != wrap_dim(dim, v.ndim)]
    return p_norm(v, pow, others, True) if others else p_norm(paddle.unsqueeze(v, 1), pow, [1], False)


@op()
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    broadcast_shape(input.shape, other.shape)
    return _norm_of_all(paddle.subtract(*promote(input, other)), p)


def _euclidean_by_product(x1: Tensor, x2: Tensor) -> Tensor:
    """|a - b|² = |a|² - 2ab + |b|², which needs no tensor of all differences."""
    left, right = (paddle.sum(higher_order.square(x), -1, keepdim=True) for x in (x1, x2))
    left = paddle.concat([x1 * -2, left, paddle.ones_like(left)], -1)
    right = paddle.concat([x2, paddle.ones_like(right), right], -1)
    squares = product(left, paddle.swapaxes(right, -2, -1))
    if squares.stop_gradient:
        return sqrt(_C_ops.clip(squares, 0.0, math.inf))
    return _power(squares * cast(squares > 0, squares.dtype), 0.5)


def _lengths_adjoint(differences: Tensor, lengths: Tensor, grad: Tensor, *, p: float, skips_nan: bool) -> Tensor:
    lengths, grad = paddle.unsqueeze(lengths, -1), paddle.unsqueeze(grad, -1)
    signs = _C_ops.sign(differences)
    if may_have_nan(lengths):
        signs = select(paddle.isnan(differences), math.nan, signs)
    if p == 1:
        return grad * signs
    sizes = _C_ops.abs(differences)
    if p == math.inf:
        gaps = lengths - sizes  # NaN where both are infinite, and then so is the gradient
        return grad * signs * select(gaps > 0, 0, gaps + 1)
    return select(is_zero(differences), 0, grad * signs * _raised(sizes / lengths, p - 1))


@with_adjoint(_lengths_adjoint)
def _lengths(differences: Tensor, *, p: float, skips_nan: bool) -> Tensor:
    if skips_nan and may_have_nan(differences):
        differences = select(paddle.isnan(differences), 0, differences)
    return p_norm(differences, p, [differences.ndim - 1], False)


def distances(differences: Tensor, p: float, skips_nan: bool = False) -> Tensor:
    """Norms over the last dimension, with the gradient of `cdist`: it is not shared among equal largest elements."""
    if p == 0 or 1 < p < math.inf or not is_wide_float(differences):
        return p_norm(differences, p, [differences.ndim - 1], False)
    return _lengths(differences, p=p, skips_nan=skips_nan)


_COMPUTE_MODES = ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist")
_DIFFERENCES_AT_ONCE = 2**24


@op(method=False)
@autocasts_to_float32
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    if compute_mode not in _COMPUTE_MODES:
        raise ValueError(f"{compute_mode} is not a valid value for compute_mode")
    if x1.ndim < 2 or x2.ndim < 2 or x1.shape[-1] != x2.shape[-1]:
        raise RuntimeError(f"cdist needs matrices with the same number of columns, but got {x1.shape} and {x2.shape}")
    if kind(x1.dtype) != FLOATING or p < 0:
        raise RuntimeError("cdist only supports floating-point dtypes and non-negative p values")
    check_same_dtype("cdist", x1, x2)
    rows, columns = x1.shape[-2], x2.shape[-2]
    if is_empty(x1) or is_empty(x2):
        return empty_result([*broadcast_shape(x1.shape[:-2], x2.shape[:-2]), rows, columns], x1.dtype, x1, x2)
    mode = _COMPUTE_MODES.index(compute_mode)
    if p == 2 and (mode == 1 or (mode == 0 and surely(max(rows, columns) > 25))):
        return _euclidean_by_product(x1, x2)
    x2 = paddle.unsqueeze(x2, -3)
    step = max(_DIFFERENCES_AT_ONCE // math.prod(x2.shape), 1)
    blocks = (
        [x1]
        if is_open(rows, step) or rows <= step
        else [x1[..., start : start + step, :] for start in range(0, rows, step)]
    )
    skips_nan = p == math.inf  # as torch's kernel does
    return paddle.concat([distances(paddle.unsqueeze(block, -2) - x2, float(p), skips_nan) for block in blocks], -2)


@op(inplace=True)
def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if p <= 0 or maxnorm < 0 or input.ndim < 2:
        raise RuntimeError("renorm: expected p > 0, maxnorm >= 0 and an input with at least 2 dimensions")
    dim = wrap_dim(dim, input.ndim)
    if is_empty(input):
        return input.clone()
    others = [axis for axis in range(input.ndim) if axis != dim]
    norms = p_norm(in_norm_dtype("renorm", input, None), float(p), others, True)
    over, ones = norms > maxnorm, paddle.ones_like(norms)
    if is_recording(input) and may_have_nan(norms):  # a slice that holds NaN is left as it is, and so is its gradient
        norms = p_norm(select(over, input, 0), float(p), others, True)
    factor = paddle.where(over, float(maxnorm) / (paddle.where(over, norms, ones) + 1e-7), ones)
    return input * cast(factor, input.dtype)
