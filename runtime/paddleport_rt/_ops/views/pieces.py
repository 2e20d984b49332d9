"""Parts of a tensor along one dimension."""

from __future__ import annotations

import itertools
from typing import Any

import paddle

from ..._core.dims import as_int, as_ints, at_least_one, is_open, wrap_dim
from ..._core.dtypes import Tensor, is_tensor
from ..._core.indexing import basic_view, get_item, slicer
from ..._core.registry import op, operation, register


def _dim(input: Tensor, dim: int) -> int:
    ndim = len(input.shape)
    if type(dim) is int and 0 <= dim < ndim:
        return dim
    if not ndim:
        raise RuntimeError("expects at least a 1-dimensional tensor")
    return wrap_dim(dim, ndim)


def _part(input: Tensor, dim: int, index: Any) -> Tensor:
    return basic_view(input, (*[slice(None)] * dim, index))


def _between(input: Tensor, dim: int, bounds: Any) -> tuple[Tensor, ...]:
    before, view = (slice(None),) * dim, slicer(input)
    return tuple([view(input, (*before, slice(start, stop))) for start, stop in itertools.pairwise(bounds)])


@op()
def select(input: Tensor, dim: int, index: int) -> Tensor:
    return get_item(input, (*[slice(None)] * _dim(input, dim), as_int(index)))


@op()
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    if getattr(start, "dtype", None) is paddle.bool:
        raise RuntimeError("the start of narrow cannot be a bool tensor")
    dim, start, length = _dim(input, dim), as_int(start), as_int(length)
    if is_open(size := input.shape[dim], start, length):
        start += size * (start < 0) if type(start) is int else 0
    else:
        if not -size <= start <= size:
            raise IndexError(f"start is out of range: {start} is not between {-size} and {size}")
        start += size * (start < 0)
        if not 0 <= length <= size - start:
            raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({size}).")
    return _part(input, dim, slice(start, start + length))


@op()
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    if not input.ndim:
        raise IndexError("a 0-d tensor has no dimension to unbind")
    dim = _dim(input, dim)
    return tuple(_part(input, dim, n) for n in range(input.shape[dim]))


@op(aliases=["unsafe_split_with_sizes"])
def split_with_sizes(input: Tensor, split_sizes: Any, dim: int = 0) -> tuple[Tensor, ...]:
    dim, sizes = _dim(input, dim), as_ints(split_sizes)
    if isinstance(input, Tensor) and (sum(sizes) != input.shape[dim] or min(sizes, default=0) < 0):
        raise RuntimeError(f"split_sizes must sum exactly to {input.shape[dim]}, but got {sizes}")
    return _between(input, dim, [0, *itertools.accumulate(sizes)])


@op(aliases=["unsafe_split"])
def split(input: Any = None, split_size: Any = None, dim: int = 0, **names: Any) -> tuple[Tensor, ...]:
    # The function calls these `tensor` and `split_size_or_sections`.
    input, size = names.pop("tensor", input), names.pop("split_size_or_sections", split_size)
    if names:
        raise TypeError(f"split() got an unexpected keyword argument {next(iter(names))!r}")
    if isinstance(size, (list, tuple)):
        return split_with_sizes(input, size, dim)
    dim, size = _dim(input, dim), as_int(size)
    if size < 0 or (size == 0 and input.shape[dim]):
        raise RuntimeError(f"split expects a positive size, but got {size}")
    return _between(input, dim, [*range(0, input.shape[dim] or 1, size or 1), input.shape[dim]])


@op(aliases=["unsafe_chunk"])
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    dim, chunks = _dim(input, dim), chunks if type(chunks) is int else as_int(chunks)
    if chunks <= 0:
        raise RuntimeError(f"cannot cut a tensor into {chunks} chunks")
    length = input.shape[dim]
    if type(length) is int and length > 0:
        return _between(input, dim, [*range(0, length, -(-length // chunks)), length])
    if is_open(length):  # the program stops where torch would give fewer pieces
        step = -(-length // chunks)
        last = (chunks - 1) * step
        return _between(input, dim, [*(n * step for n in range(chunks)), last + at_least_one(length - last)])
    return split(input, -(-length // chunks) if length else [0] * chunks, dim)


def _cuts(given: Any, names: dict[str, Any]) -> Any:
    if len(names) != (given is None) or names.keys() - {"sections", "indices", "tensor_indices_or_sections"}:
        raise TypeError("expected either a number of sections or a list of indices")
    cuts = next(iter(names.values()), given)
    return cuts.tolist() if is_tensor(cuts) else cuts


@op()
def tensor_split(input: Tensor, indices_or_sections: Any = None, dim: int = 0, **names: Any) -> tuple[Tensor, ...]:
    dim, cuts = _dim(input, dim), _cuts(indices_or_sections, names)
    if isinstance(cuts, (list, tuple)):
        return _between(input, dim, [0, *as_ints(cuts), input.shape[dim]])
    if cuts <= 0:
        raise RuntimeError(f"cannot cut a tensor into {cuts} sections")
    size, longer = divmod(input.shape[dim], cuts)
    return _between(input, dim, [n * size + min(n, longer) for n in range(cuts + 1)])


def _even_split(name: str, dim: int, least: int) -> None:
    def call(input: Tensor, indices_or_sections: Any = None, *more: int, **names: Any) -> tuple[Tensor, ...]:
        given = (indices_or_sections, *more) if more else indices_or_sections
        cuts, along = _cuts(given, names), min(dim, input.ndim - 1)
        if input.ndim < least or (isinstance(cuts, int) and (not cuts or input.shape[along] % cuts)):
            raise RuntimeError(f"torch.{name} cannot split a tensor of shape {input.shape} into {cuts}")
        return tensor_split(input, cuts, along)

    register(name, operation(call))


_even_split("vsplit", 0, 2)
_even_split("hsplit", 1, 1)
_even_split("dsplit", 2, 3)
