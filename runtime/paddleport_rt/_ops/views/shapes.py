"""The same elements under another shape."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from ..._core.aliases import defer_copy, has_unseen_writes, native_detach, pin, track, viewed
from ..._core.dims import Dims, as_ints, broadcast_shape, is_open, wrap_dim, wrap_dims
from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.factories import shape_of
from ..._core.layouts import is_contiguous, is_translated, view_strides
from ..._core.registry import op
from ..._core.scattering import expanded, reshaped
from ..._core.sizes import Size
from ..._core.sure_strides import check_viewable
from ..._cpu import copies
from .strides import repeating


def given_sizes(sizes: tuple[Any, ...], *named: Any) -> list[Any]:
    given = sizes or [each for each in named if each is not None][:1]
    if not given:
        raise TypeError("the call gives no sizes or dimensions")
    return as_ints(*given)


def _resolved(input: Tensor, shape: list[Any]) -> list[Any]:
    """With -1 replaced by its size."""
    if not isinstance(input, Tensor):
        return shape
    count, known = math.prod(input.shape), math.prod(size for size in shape if size != -1)
    if shape.count(-1) == 1 and known > 0 and count % known == 0:
        return [count // known if size == -1 else size for size in shape]
    if known != count or min(shape, default=0) < 0:
        raise RuntimeError(f"shape '{shape}' is invalid for input of size {count}")
    return shape


def reshaped_view(input: Tensor, shape: list[Any]) -> Tensor:
    """A view where the strides allow one, else a copy."""
    shape = _resolved(input, shape)
    if not is_translated(input) or 0 in shape:
        return track(with_shape(input, shape), input, with_shape, (shape,))
    if view_strides(input, shape) is not None:
        return viewed(input, with_shape, shape)
    result = track(with_shape(input, shape), input, with_shape, (shape,))
    return defer_copy(result) if hasattr(result, "_link") else result


def with_shape(input: Tensor, shape: list[Any]) -> Tensor:
    if not isinstance(input, Tensor) or 0 in shape:
        return reshaped(input, shape)
    if shape and not input.shape:  # Paddle's reshape copies a 0-d tensor
        input = _C_ops.unsqueeze(input, [0])
    return copies.reshape(input, shape)


@op()
def reshape(input: Tensor, *sizes: Any, shape: Any = None) -> Tensor:
    return reshaped_view(input, given_sizes(sizes, shape))


@op(function=False)
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    return reshaped_view(input, shape_of(other))


def _view(input: Tensor, shape: list[Any]) -> Tensor:
    """Where Paddle has to copy and torch may not have to, the copy stands for the view."""
    check_viewable(input, shape := _resolved(input, shape))
    return viewed(input, with_shape, shape)


@op(function=False)
def view(input: Tensor, *sizes: Any, size: Any = None, dtype: Any = None) -> Tensor:
    dtype = sizes[0] if sizes and isinstance(sizes[0], paddle.dtype) else dtype
    if dtype is not None:
        return input if dtype == input.dtype else _C_ops.view_dtype(native_detach(pin(input)), dtype)
    return _view(input, given_sizes(sizes, size))


@op(function=False)
def view_as(input: Tensor, other: Tensor) -> Tensor:
    return _view(input, shape_of(other))


@op()
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    start, end, shape = wrap_dim(start_dim, input.ndim), wrap_dim(end_dim, input.ndim), shape_of(input)
    if start > end:
        raise RuntimeError("flatten: start_dim lies beyond end_dim")
    if start == end and shape:
        return input
    return reshaped_view(input, [*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]])


@op()
def ravel(input: Tensor) -> Tensor:
    is_view = not isinstance(input, Tensor) or is_contiguous(input)
    return reshaped_view(input if is_view else copies.copied(input), [math.prod(shape_of(input))])


@op()
def unflatten(input: Tensor, dim: int, sizes: Any) -> Tensor:
    dim, shape, sizes = wrap_dim(dim, input.ndim), shape_of(input), as_ints(sizes)
    known = math.prod(size for size in sizes if type(size) is not int or size != -1)
    if isinstance(input, Tensor):
        missing = sizes.count(-1)
        fits = known > 0 and not shape[dim] % known if missing == 1 else not missing and known == shape[dim]
        if not (sizes and fits):
            raise RuntimeError(f"unflatten cannot divide a dimension of size {shape[dim]} into {sizes}")
    sizes = [shape[dim] // known if type(size) is int and size == -1 else size for size in sizes]
    return viewed(input, with_shape, _resolved(input, [*shape[:dim], *sizes, *shape[dim + 1 :]]))


@op()
def squeeze(input: Tensor, *dims: int, dim: Dims = None) -> Tensor:
    chosen = range(input.ndim) if not dims and dim is None else wrap_dims(given_sizes(dims, dim), input.ndim)
    shape = shape_of(input)
    if not dims and dim is None and is_open(*shape):
        refuse("torch.squeeze", "the number of dimensions would depend on an open size; name those to remove")
    # A traced size in a dimension that the call names is assumed to be 1. The exported program fails if it is not.
    return viewed(input, with_shape, [s for n, s in enumerate(shape) if n not in chosen or not (s == 1 or is_open(s))])


@op()
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    dim, shape = wrap_dim(dim, input.ndim + 1), shape_of(input)
    return viewed(input, with_shape, [*shape[:dim], 1, *shape[dim:]])


def _at_least(ndim: int) -> Any:
    def one(input: Tensor) -> Tensor:
        shapes = {0: [1] * ndim, 1: [1, *input.shape, 1][:ndim], 2: [*input.shape, 1]}
        return input if input.ndim >= ndim else viewed(input, with_shape, shapes[input.ndim])

    def call(*tensors: Any) -> Any:
        given = tensors[0] if len(tensors) == 1 else tensors
        return tuple(map(one, given)) if isinstance(given, (list, tuple)) else one(given)

    return op(name=f"atleast_{ndim}d", method=False)(call)


atleast_1d, atleast_2d, atleast_3d = map(_at_least, (1, 2, 3))


def _expand(input: Tensor, shape: list[Any]) -> Tensor:
    return (
        with_shape(input, shape)
        if isinstance(input, Tensor) and math.prod(shape) == math.prod(input.shape)
        else expanded(input, shape)
    )


@op(function=False)
def expand(input: Tensor, *sizes: Any, size: Any = None, implicit: bool = False) -> Tensor:
    shape, own = given_sizes(sizes, size), shape_of(input)
    added = len(shape) - len(own)
    shape = [
        own[n - added] if type(want) is int and want == -1 and n >= added >= 0 else want for n, want in enumerate(shape)
    ]
    if isinstance(input, Tensor) and (
        added < 0 or min(shape, default=0) < 0 or any(have not in (1, want) for have, want in zip(own, shape[added:]))
    ):
        raise RuntimeError(f"The expanded size of the tensor {shape} must match the existing size {own}")
    if isinstance(input, Tensor) and 0 not in shape and has_unseen_writes(input):
        return viewed(input, repeating, shape)
    return viewed(input, _expand, shape)


@op(function=False)
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    return expand(input, shape_of(other))


@op()
def broadcast_to(input: Tensor, *sizes: Any, size: Any = None) -> Tensor:
    return expand(input, given_sizes(sizes, size))


@op(method=False)
def broadcast_shapes(*shapes: Any) -> Any:
    return Size(broadcast_shape(*map(as_ints, shapes)))


@op(method=False)
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    shape = broadcast_shapes(*(tensor.shape for tensor in tensors))
    return tuple(
        tensor if isinstance(tensor, Tensor) and tensor.shape == list(shape) else expand(tensor, shape)
        for tensor in tensors
    )


def _permute(input: Tensor, order: list[int]) -> Tensor:
    return _C_ops.transpose(input, order) if order else with_shape(input, [])


@op()
def permute(input: Tensor, *order: Any, dims: Any = None) -> Tensor:
    given = given_sizes(order, dims)
    if len(given) != input.ndim:
        raise RuntimeError(f"permute: got {len(given)} dimensions for a tensor with {input.ndim}")
    return viewed(input, _permute, wrap_dims(given, input.ndim))


@op(aliases=["swapdims"])
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    first, second = wrap_dim(dim0, input.ndim), wrap_dim(dim1, input.ndim)
    return viewed(input, _permute, [{first: second, second: first}.get(dim, dim) for dim in range(input.ndim)])


@op()
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    return transpose(input, axis0, axis1)


@op()
def t(input: Tensor) -> Tensor:
    if input.ndim > 2:
        raise RuntimeError(f"t() transposes two dimensions at most, not {input.ndim}; use transpose or mT")
    return transpose(input, 0, -1)


@op(aliases=["moveaxis"])
def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    sources, places = wrap_dims(source, input.ndim), wrap_dims(destination, input.ndim)
    if len(sources) != len(places):
        raise RuntimeError("movedim: source and destination should contain the same number of dims")
    moved, rest = dict(zip(places, sources)), (dim for dim in range(input.ndim) if dim not in sources)
    return viewed(input, _permute, [moved[n] if n in moved else next(rest) for n in range(input.ndim)])
