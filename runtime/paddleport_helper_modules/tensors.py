"""Functions and methods of tensors whose Paddle namesakes mean something else."""

import math
from typing import Any

import numpy as np
import paddle

from .dispatch import _like, _method, _named, _result_type


def _extreme(name: str, input: Any, dim: Any, keepdim: bool) -> Any:
    if paddle.is_tensor(dim):
        dtype = _result_type(input, dim)
        return getattr(paddle, f"{name}imum")(input.astype(dtype), dim.astype(dtype))
    return getattr(paddle, f"a{name}")(input) if dim is None else getattr(paddle.compat, name)(input, dim, keepdim)


@_method
def max(input: Any, dim: Any = None, keepdim: bool = False, *, axis: Any = None) -> Any:
    """The largest value; with a dimension, values and indices; with a second tensor, the larger of each pair."""
    return _extreme("max", input, axis if dim is None else dim, keepdim)


@_method
def min(input: Any, dim: Any = None, keepdim: bool = False, *, axis: Any = None) -> Any:
    """The smallest value; with a dimension, values and indices; with a second tensor, the smaller of each pair."""
    return _extreme("min", input, axis if dim is None else dim, keepdim)


@_method
def sum(input: Any, dim: Any = None, keepdim: bool = False, *, dtype: Any = None, axis: Any = None) -> Any:
    """Paddle sums small integers in their own dtype, where they overflow."""
    wide = "int64" if input.dtype in (paddle.uint8, paddle.int8, paddle.int16) else input.dtype
    total = paddle.sum(input.astype(dtype or wide), axis if dim is None else dim, keepdim=keepdim)
    return total if dtype is None else total.astype(dtype)


@_method
def sort(input: Any, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return paddle.compat.sort(input, dim, descending, stable)


@_method
def split(input: Any, split_size_or_sections: Any, dim: int = 0) -> Any:
    """By the size of the pieces. Paddle's method takes their number."""
    return paddle.compat.split(input, split_size_or_sections, dim) or (input,)


@_method
def chunk(input: Any, chunks: int, dim: int = 0) -> Any:
    """The last piece may be smaller."""
    return paddle.compat.split(input, -(-input.shape[dim] // chunks), dim) if input.shape[dim] else (input,) * chunks


@_method
def norm(input: Any, p: Any = 2, dim: Any = None, keepdim: bool = False) -> Any:
    """Of all the elements in these dimensions. Paddle's takes a matrix norm over two."""
    sizes = input.abs() if input.is_complex() else input
    return paddle.linalg.vector_norm(sizes, 2 if p in ("fro", None) else float(p), dim if input.ndim else None, keepdim)


@_method
def unfold(input: Any, dimension: int, size: int, step: int) -> Any:
    """Paddle's gradient is wrong where windows overlap."""
    axis, places = dimension % input.ndim, paddle.arange(input.shape[dimension]).unfold(0, size, step)
    return input.index_select(places.flatten(), axis).unflatten(axis, places.shape).moveaxis(axis + 1, -1)


@_method
def log_softmax(input: Any, dim: int, dtype: Any = None) -> Any:
    """Paddle's stops at -64, even for a score that is masked with -inf."""
    scores = input if dtype is None else input.astype(dtype)
    shifted = scores - scores.detach().max(dim, keepdim=True)
    return shifted - shifted.exp().sum(dim, keepdim=True).log()


@_method
def allclose(input: Any, other: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    return bool(paddle.allclose(*broadcast_tensors(input, other), rtol, atol, equal_nan))


def concat(tensors: Any, dim: int = 0) -> Any:
    """With promoted dtypes. An empty vector may stand among tensors of any shape."""
    dtype, kept = _result_type(*tensors), [each for each in tensors if each.shape != [0]] or tensors
    return paddle.concat([each.astype(dtype) for each in kept], dim)


@_method
def cumsum(input: Any, dim: int, dtype: Any = None) -> Any:
    """Paddle has no kernel for masks, and lets small integers overflow."""
    is_exact = not (input.is_floating_point() or input.is_complex())
    dtype = dtype or ("int64" if is_exact else input.dtype)
    return input.astype(dtype).cumsum(dim).astype(dtype)


@_method
def roll(input: Any, shifts: Any, dims: Any = None) -> Any:
    """For the dtypes that Paddle has no kernel for, and for shifts that are tensors."""
    amounts = [int(each) for each in shifts] if isinstance(shifts, (list, tuple)) else shifts
    is_narrow = input.element_size() < 4 and input.dtype != paddle.bool
    rolled = paddle.roll(input.astype("float32") if is_narrow else input, np.ravel(amounts).tolist(), dims)
    return rolled.astype(input.dtype)


def view_as_real(input: Any) -> Any:
    """Paddle's backward pass refuses a gradient that is not contiguous."""
    return paddle.stack([input.real(), input.imag()], -1)


@_method
def var(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False, *, correction: Any = None) -> Any:
    """Paddle's takes no complex numbers."""
    options = {"keepdim": keepdim, "correction": int(unbiased) if correction is None else correction}
    if input.is_complex():
        return input.real().var(dim, **options) + input.imag().var(dim, **options)
    return input.var(dim, **options)


def var_mean(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False) -> tuple[Any, Any]:
    return var(input, dim, unbiased, keepdim), input.mean(dim, keepdim)


@_method
def std(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False, *, correction: Any = None) -> Any:
    """For equal values, Paddle's gradient is NaN."""
    variance = var(input, dim, unbiased, keepdim, correction=correction)
    is_flat = variance <= 0
    return variance.masked_fill(is_flat, 1).sqrt().masked_fill(is_flat, 0)


def std_mean(input: Any, dim: Any = None, unbiased: bool = True, keepdim: bool = False) -> tuple[Any, Any]:
    return std(input, dim, unbiased, keepdim), input.mean(dim, keepdim)


def where(condition: Any, input: Any, other: Any) -> Any:
    """Paddle does not promote the two choices, and makes a Python number float64."""
    dtype = _result_type(input, other)
    return paddle.where(condition, _like(input, dtype), _like(other, dtype))


def where_method(input: Any, condition: Any, *other: Any) -> Any:
    """In Paddle the receiver is the condition."""
    return where(condition, input, *other) if paddle.is_tensor(input) else input.where(condition, *other)


@_method
def contiguous(input: Any, memory_format: Any = None) -> Any:
    """Paddle's cuts the receiver from its base. The memory format changes only speed."""
    return input if input.is_contiguous() else input.clone()


@_method
def cumprod(input: Any, dim: int) -> Any:
    """Paddle's gradient at a zero is wrong."""
    products, reach = input.moveaxis(dim, 0), 1
    while reach < len(products):
        products, reach = paddle.concat([products[:reach], products[reach:] * products[:-reach]]), 2 * reach
    return products.moveaxis(0, dim)


@_method
def prod(input: Any, dim: int | None = None, keepdim: bool = False) -> Any:
    """Paddle's gradient at a zero is NaN."""
    factors = input.flatten() if dim is None else input.moveaxis(dim, 0)
    factors = factors if factors.is_floating_point() or factors.is_complex() else factors.astype("int64")
    product = cumprod(paddle.concat([factors.new_ones([1, *factors.shape[1:]]), factors]), 0)[-1]
    return product.unsqueeze(dim) if keepdim else product


def broadcast_tensors(*tensors: Any) -> tuple[Any, ...]:
    """Paddle's wants one dtype, and crashes if only some need a gradient."""
    shape = list(np.broadcast_shapes(*(each.shape for each in tensors)))
    return tuple(each.expand(shape) if shape else each for each in tensors)


@_method
def unique(input: Any, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False) -> Any:
    """Always sorted, as in torch. Paddle's inverse is flat."""
    values, inverse, counts = paddle.unique(input.flatten(), return_inverse=True, return_counts=True)
    found = values, *[inverse.reshape(input.shape)] * return_inverse, *[counts] * return_counts
    return found if found[1:] else values


def real(value: Any) -> Any:
    """In Paddle it is a method."""
    return (value.real() if value.is_complex() else value) if paddle.is_tensor(value) else value.real


def imag(value: Any) -> Any:
    """In Paddle it is a method."""
    return value.imag() if paddle.is_tensor(value) else value.imag


@_method
def view(input: Any, *shape: Any) -> Any:
    """Paddle's refuses an empty tensor."""
    sizes = list(shape[0] if isinstance(shape[0], (list, tuple)) else shape)
    if 0 not in input.shape:
        return input.view(sizes)
    return paddle.zeros(np.empty(0).reshape(sizes).shape, input.dtype) + input.flatten().sum().astype(input.dtype)


@_method
def flatten(input: Any, start_dim: int = 0, end_dim: int = -1) -> Any:
    """Paddle's has no second derivative."""
    shape = list(input.shape) or [1]
    start, end = start_dim % len(shape), end_dim % len(shape) + 1
    return (
        input.reshape([*shape[:start], math.prod(shape[start:end]), *shape[end:]])
        if input.size
        else input.flatten(start_dim, end_dim)
    )


@_method
def tolist(input: Any) -> Any:
    """Paddle's gives the bits of bfloat16 values."""
    return (input.float() if input.dtype == paddle.bfloat16 else input).tolist()


@_method
def tensor_split(input: Any, sections: Any, dim: int = 0) -> Any:
    """Into that many views, or at these indices."""
    places = np.array_split(np.arange(input.shape[dim]), sections.tolist() if paddle.is_tensor(sections) else sections)
    return tuple(narrow(input, dim, each[0] if len(each) else 0, len(each)) for each in places)


def broadcast_shapes(*shapes: Any) -> Any:
    return paddle.Size(np.broadcast_shapes(*shapes))


def _running(name: str, input: Any, dim: int) -> Any:
    places = getattr(paddle, name)(input.detach(), dim)[1]
    return _named("values indices", input.take_along_axis(places, dim), places)


@_method
def cummax(input: Any, dim: int) -> Any:
    return _running("cummax", input, dim)


@_method
def cummin(input: Any, dim: int) -> Any:
    return _running("cummin", input, dim)


@_method
def narrow(input: Any, dim: int, start: int, length: int) -> Any:
    """Paddle's forgets where a view starts in its base."""
    first = int(start) + input.shape[dim] * (start < 0)
    return input[(slice(None),) * (dim % input.ndim) + (slice(first, first + int(length)),)]


def stack(tensors: Any, dim: int = 0) -> Any:
    """With promoted dtypes."""
    dtype = _result_type(*tensors)
    return paddle.stack([each.astype(dtype) for each in tensors], dim)


@_method
def clamp(input: Any, min: Any = None, max: Any = None) -> Any:
    """For bounds that are tensors, or that make integers floating."""
    dtype = _result_type(input, *(each for each in (min, max) if each is not None))
    output = input.astype(dtype)
    output = output if min is None else paddle.where(output < _like(min, dtype), _like(min, dtype), output)
    return output if max is None else paddle.where(output > _like(max, dtype), _like(max, dtype), output)


@_method
def clamp_min(input: Any, min: Any) -> Any:
    return clamp(input, min)


@_method
def clamp_max(input: Any, max: Any) -> Any:
    return clamp(input, None, max)


@_method
def median(input: Any, dim: int | None = None, keepdim: bool = False) -> Any:
    """The lower of two. Of all the elements, equal ones share the gradient."""
    if dim is not None:
        return kthvalue(input, (input.shape[dim] + 1) // 2, dim, keepdim)
    middle = input.detach().flatten().sort()[(input.size - 1) // 2]
    return middle + (input - input.detach())[input == middle].mean() if not input.stop_gradient else middle


@_method
def kthvalue(input: Any, k: int, dim: int = -1, keepdim: bool = False) -> Any:
    places = input.argsort(dim, stable=True).index_select(paddle.to_tensor([k - 1]), dim)
    found = (each if keepdim else each.squeeze(dim) for each in (input.take_along_axis(places, dim), places))
    return _named("values indices", *found)


@_method
def fmod(input: Any, other: Any) -> Any:
    """With the sign of the dividend."""
    return input.sign() * (input.abs() % abs(other))
