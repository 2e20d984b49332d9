"""Matrix and vector products."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import _C_ops

from .._core.autocast import autocasts, autocasts_to_float32
from .._core.dims import as_int, broadcast_shape, empty_result, is_empty, wrap_dim, wrap_dims
from .._core.dtypes import BOOL, FLOATING, DType, Number, Tensor, cast, conjugate, is_tensor, kind
from .._core.new_memory import write_out
from .._core.promotion import as_dtype, check_same_dtype, promote
from .._core.registry import Operation, op
from .._core.scattering import choose
from .._core.writes import write
from .._cpu import arithmetic
from .._cpu import products as cpu_products
from .integer_products import integer_product
from .views.strides import diagonal


def _scalars_by_position(function: Operation) -> Operation:
    """torch still accepts `addmm(beta, input, alpha, a, b)` and `input.addmm_(beta, alpha, a, b)`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) > 3 and (scalars := [each for each in args if isinstance(each, numbers.Number)]):
            tensors = (each for each in args if not isinstance(each, numbers.Number))
            return function(*tensors, **dict(zip(("beta", "alpha"), scalars)), **kwargs)
        return function(*args, **kwargs)

    return call


def _check_ranks(name: str, first: Tensor, second: Tensor, ranks: tuple[int, int]) -> None:
    if (first.ndim, second.ndim) != ranks:
        raise RuntimeError(
            f"{name}: expected {ranks[0]}D and {ranks[1]}D tensors, but got {first.ndim}D and {second.ndim}D"
        )


def _product_shape(left: list[int], right: list[int]) -> list[int]:
    if not left or not right:
        raise RuntimeError(f"matmul takes no 0-d tensor; its operands are {len(left)}-d and {len(right)}-d")
    if left[-1] != right[-2:][0]:
        raise RuntimeError(f"these shapes cannot be multiplied as matrices: {list(left)} and {list(right)}")
    return [*broadcast_shape(left[:-2], right[:-2]), *left[-2:-1], *right[1:][-1:]]


def with_equal_batch_ranks(left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    """Paddle multiplies batches of unequal rank, but its backward pass fails on them."""
    extra = left.ndim - right.ndim
    if not extra or left.ndim < 3 or right.ndim < 3:
        return left, right
    padding = list(range(abs(extra)))
    return (left, _C_ops.unsqueeze(right, padding)) if extra > 0 else (_C_ops.unsqueeze(left, padding), right)


def _is_empty_batch(left: Tensor, right: Tensor) -> bool:
    """Whether torch skips the product, and so its check of dtypes. The result then has the right operand's."""
    if not (is_empty(left) or is_empty(right)) or left.ndim < 2 or right.ndim < 3:
        return False
    if not left.stop_gradient and (left.ndim == 2 or kind(right.dtype) < FLOATING):
        return False
    # It multiplies a batch of one that needs a gradient as a plain matrix.
    is_broadcast = left.ndim == right.ndim == 3 and left.shape[0] != right.shape[0]
    return not (is_broadcast and any(each.shape[0] == 1 and not each.stop_gradient for each in (left, right)))


def product(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, with torch's errors."""
    if (dtype := left.dtype) is not right.dtype and not _is_empty_batch(left, right):
        check_same_dtype("matmul", left, right)
    left_shape, right_shape = left.shape, right.shape
    if 0 in left_shape or 0 in right_shape:
        return empty_result(_product_shape(list(left_shape), list(right_shape)), right.dtype, left, right)
    if len(left_shape) != len(right_shape):
        left, right = with_equal_batch_ranks(left, right)
    try:
        if dtype is paddle.int64 or dtype is paddle.int32:
            return integer_product(left, right)
        return cpu_products.matmul(left, right)
    except (ValueError, RuntimeError):
        _product_shape(list(left_shape), list(right_shape))
        if kind(left.dtype) == BOOL:
            raise NotImplementedError("matrix products are not implemented for bool tensors") from None
        raise


def _widened(out_dtype: DType | None, *tensors: Tensor) -> Sequence[Tensor]:
    return tensors if out_dtype is None else [cast(tensor, out_dtype) for tensor in tensors]


def _batch_product(name: str, left: Tensor, right: Tensor) -> Tensor:
    _check_ranks(name, left, right, (3, 3))
    if left.shape[0] != right.shape[0] and paddle.in_dynamic_mode():
        raise RuntimeError(f"{name}: expected equal batch sizes, but got {left.shape[0]} and {right.shape[0]}")
    return product(left, right)


@op()
@autocasts
def matmul(input: Tensor, other: Tensor) -> Tensor:
    return product(input, other)


@op()
@autocasts
def mm(input: Tensor, mat2: Tensor, out_dtype: DType | None = None) -> Tensor:
    _check_ranks("mm", input, mat2, (2, 2))
    return product(*_widened(out_dtype, input, mat2))


@op()
@autocasts
def bmm(input: Tensor, mat2: Tensor, out_dtype: DType | None = None) -> Tensor:
    return _batch_product("bmm", *_widened(out_dtype, input, mat2))


@op()
def mv(input: Tensor, vec: Tensor) -> Tensor:
    _check_ranks("mv", input, vec, (2, 1))
    return product(input, vec)


@op()
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    _check_ranks("dot", input, tensor, (1, 1))
    return product(input, tensor)


@op()
def vdot(input: Tensor, other: Tensor) -> Tensor:
    _check_ranks("vdot", input, other, (1, 1))
    return product(conjugate(input), other)


def _multiply(left: Tensor, right: Tensor) -> Tensor:
    left, right = promote(left, right)
    if is_empty(left) or is_empty(right):
        return empty_result(broadcast_shape(left.shape, right.shape), left.dtype, left, right)
    return arithmetic.multiply(left, right)


@op()
@autocasts
def inner(input: Tensor, other: Tensor) -> Tensor:
    if not input.ndim or not other.ndim:
        return _multiply(input, other)
    if input.shape[-1] != other.shape[-1]:
        raise RuntimeError(f"inner() the last dimension must match, but got shapes {input.shape} and {other.shape}")
    return tensordot(input, other, ([-1], [-1]))


@op(aliases=["ger"])
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    _check_ranks("outer", input, vec2, (1, 1))
    return _multiply(paddle.unsqueeze(input, 1), vec2)


def _scaled(tensor: Tensor, factor: Number) -> Tensor:
    return tensor if factor == 1 else _C_ops.multiply(tensor, as_dtype(factor, tensor.dtype))


def _accumulate(name: str, input: Tensor, term: Tensor, beta: Number, alpha: Number) -> Tensor:
    """`beta * input + alpha * term`. Only `input` broadcasts, and `beta=0` hides its NaNs."""
    check_same_dtype(name, input, term)
    shape = term.shape
    if input.shape != shape and paddle.in_dynamic_mode() and broadcast_shape(input.shape, shape) != list(shape):
        raise RuntimeError(f"{name}: input of shape {input.shape} cannot be expanded to {shape}")
    if alpha == 0 and name in ("addmm", "addmv", "addbmm"):  # these do not compute the product, so its NaNs go too
        term = choose(paddle.zeros(shape, paddle.bool), term, 0)
    if beta == 0 or 0 in shape:
        return _C_ops.add(_scaled(term, alpha), empty_result([], term.dtype, input))
    return arithmetic.add(_scaled(term, alpha), _scaled(input, beta))


@op(inplace=True)
@_scalars_by_position
@autocasts
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, out_dtype: DType | None = None, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    input, mat1, mat2 = _widened(out_dtype, input, mat1, mat2)
    _check_ranks("addmm", mat1, mat2, (2, 2))
    return _accumulate("addmm", input, product(mat1, mat2), beta, alpha)


@op(inplace=True)
@_scalars_by_position
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    _check_ranks("addmv", mat, vec, (2, 1))
    return _accumulate("addmv", input, product(mat, vec), beta, alpha)


@op(inplace=True)
@_scalars_by_position
@autocasts
def baddbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    out_dtype: DType | None = None,
    *,
    beta: Number = 1,
    alpha: Number = 1,
) -> Tensor:
    input, batch1, batch2 = _widened(out_dtype, input, batch1, batch2)
    check_same_dtype("baddbmm", batch1, batch2)
    return _accumulate("baddbmm", input, _batch_product("baddbmm", batch1, batch2), beta, alpha)


@op()
@_scalars_by_position
@autocasts
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    _check_ranks("addbmm", batch1, batch2, (3, 3))
    if batch1.shape[::2] != batch2.shape[:2]:
        raise RuntimeError(f"addbmm: batches of shapes {batch1.shape} and {batch2.shape} cannot be multiplied")
    return _accumulate("addbmm", input, tensordot(batch1, batch2, ([0, 2], [0, 1])), beta, alpha)


@op(function=False)
def addbmm_(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    """Unlike the other in-place products, torch's `addbmm_` resizes an input that broadcasts."""
    result = cast(addbmm(input.clone(), batch1, batch2, beta=beta, alpha=alpha), input.dtype)
    return write(input, result) if result.shape == input.shape else paddle.assign(result, input)


@op(inplace=True)
@_scalars_by_position
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    input, vec1, vec2 = promote(input, vec1, vec2)
    if kind(input.dtype) < FLOATING and (isinstance(beta, float) or isinstance(alpha, float)):
        raise RuntimeError("For integral input tensors, beta and alpha must not be floating point numbers.")
    if kind(input.dtype) == BOOL:
        counts = addr(cast(input, paddle.int32), vec1, vec2, beta=int(bool(beta)), alpha=int(bool(alpha)))
        return cast(counts, paddle.bool)
    return _accumulate("addr", input, outer(vec1, vec2), beta, alpha)


def _contracted_dims(dims: Any, left_rank: int, right_rank: int) -> tuple[list[int], list[int]]:
    if is_tensor(dims):
        dims = dims.item() if math.prod(dims.shape) == 1 else dims.tolist()
    if isinstance(dims, (list, tuple)):
        return wrap_dims(dims[0], left_rank), wrap_dims(dims[1], right_rank)
    count = as_int(dims)
    if not 0 <= count <= min(left_rank, right_rank):
        raise RuntimeError(f"tensordot expects 0 <= dims <= the rank of both tensors, but got dims={count}")
    return list(range(left_rank - count, left_rank)), list(range(count))


def _sum_dims(tensor: Tensor, dims: list[int]) -> Tensor:
    return cast(paddle.sum(tensor, dims, keepdim=True), tensor.dtype) if dims else tensor


@op(method=False)
@autocasts
def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Tensor | None = None) -> Tensor:
    if out is not None:
        return write_out(out, tensordot(a, b, dims))
    check_same_dtype("tensordot", a, b)
    left, right = _contracted_dims(dims, a.ndim, b.ndim)
    if len(left) != len(right):
        raise RuntimeError("both dimension lists should have same length")
    unequal = [(i, j) for i, j in zip(left, right) if a.shape[i] != b.shape[j]]
    for i, j in unequal:
        if 1 not in (a.shape[i], b.shape[j]):
            raise RuntimeError(f"contracted dimensions need to match, but have sizes {a.shape[i]} and {b.shape[j]}")
    left_kept = [dim for dim in range(a.ndim) if dim not in left]
    right_kept = [dim for dim in range(b.ndim) if dim not in right]
    rows, columns = [a.shape[dim] for dim in left_kept], [b.shape[dim] for dim in right_kept]
    if is_empty(a) or is_empty(b):
        return empty_result(rows + columns, a.dtype, a, b)
    if not a.ndim or not b.ndim:
        return _multiply(a, b)
    a, b = _sum_dims(a, [i for i, _ in unequal]), _sum_dims(b, [j for _, j in unequal])
    depth = math.prod(a.shape[dim] for dim in left)
    a = paddle.reshape(paddle.transpose(a, left_kept + left), [-1, depth])
    b = paddle.reshape(paddle.transpose(b, right + right_kept), [depth, -1])
    return paddle.reshape(product(a, b), rows + columns)


@op()
def kron(input: Tensor, other: Tensor) -> Tensor:
    rank = max(input.ndim, other.ndim)
    left, right = ([1] * (rank - tensor.ndim) + list(tensor.shape) for tensor in (input, other))
    dtype = (
        promote(input, other)[0].dtype if not rank else promote(paddle.flatten(input), paddle.flatten(other))[0].dtype
    )
    shape = [i * j for i, j in zip(left, right)]
    if 0 in shape:
        return empty_result(shape, dtype, input, other)
    # Dimensions of size 1 are left out of the interleaved shape, because Paddle limits a tensor's rank.
    sizes = [pair for i, j in zip(left, right) for pair in ((i, 1), (1, j)) if pair != (1, 1)]
    input = paddle.reshape(cast(input, dtype), [i for i, _ in sizes])
    other = paddle.reshape(cast(other, dtype), [j for _, j in sizes])
    return paddle.reshape(_C_ops.multiply(input, other), shape)


@op()
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    check_same_dtype("cross", input, other)
    if input.ndim != other.ndim:
        raise RuntimeError("cross needs two operands with equal ndim")
    if dim is None and 3 not in input.shape:
        raise RuntimeError("no dimension of size 3 in input")
    dim = list(input.shape).index(3) if dim is None else wrap_dim(dim, input.ndim)
    if not input.ndim or input.shape[dim] != 3 or other.shape[dim] != 3:
        raise RuntimeError(f"cross needs size 3 in dimension {dim} of both {input.shape} and {other.shape}")
    if is_empty(input) or is_empty(other):
        return empty_result(broadcast_shape(input.shape, other.shape), input.dtype, input, other)
    if input.shape != other.shape:
        shape = broadcast_shape(input.shape, other.shape)
        input, other = paddle.expand(input, shape), paddle.expand(other, shape)
    if input.stop_gradient and other.stop_gradient:
        return paddle.cross(input, other, dim)
    # Paddle's kernel has no second derivative.
    (x, y, z), (u, v, w) = ([paddle.slice(each, [dim], [i], [i + 1]) for i in range(3)] for each in (input, other))
    return paddle.concat([y * w - z * v, z * u - x * w, x * v - y * u], dim)


@op()
@autocasts_to_float32
def trace(input: Tensor) -> Tensor:
    if input.ndim != 2:
        raise RuntimeError(f"trace needs a matrix, not a {input.ndim}-d tensor")
    input = cast(input, paddle.int64) if kind(input.dtype) < FLOATING else input
    return empty_result([], input.dtype, input) if is_empty(input) else paddle.sum(diagonal(input))


def chain_product(matrices: Sequence[Tensor]) -> Tensor:
    """Multiply matrices in the order that takes the fewest operations."""
    sizes = [matrix.shape[0] for matrix in matrices] + [matrices[-1].shape[1]]
    best = {(start, start + 1): (0, start) for start in range(len(matrices))}
    for length in range(2, len(sizes)):
        for start in range(len(sizes) - length):
            end = start + length
            best[start, end] = min(
                (best[start, cut][0] + best[cut, end][0] + sizes[start] * sizes[cut] * sizes[end], cut)
                for cut in range(start + 1, end)
            )

    def multiply(start: int, end: int) -> Tensor:
        cut = best[start, end][1]
        return matrices[start] if end == start + 1 else mm(multiply(start, cut), multiply(cut, end))

    return multiply(0, len(matrices))


@op(method=False)
@autocasts
def chain_matmul(*matrices: Tensor) -> Tensor:
    if not matrices or any(matrix.ndim != 2 for matrix in matrices):
        raise RuntimeError("chain_matmul(): expected one or more matrices")
    return matrices[0].clone() if len(matrices) == 1 else chain_product(matrices)
