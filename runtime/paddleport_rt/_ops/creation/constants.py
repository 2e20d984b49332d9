"""Tensors that hold one value throughout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle

from ..._core.dims import as_ints
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, INTEGER, DType, Tensor, cast, complex_dtype, kind
from ..._core.factories import as_number, as_shape, check_fits, filled, or_default, shape_of
from ..._core.factory_options import factory
from ..._core.promotion import number_dtype

_NUMBER_TYPES = {BOOL: bool, INTEGER: int, FLOATING: float, COMPLEX: complex}


def _full(shape: list[Any], value: Any, dtype: DType | None) -> Tensor:
    value = as_number(value)
    if isinstance(value, paddle.pir.Value):
        dtype = number_dtype(_NUMBER_TYPES[kind(value.dtype)]()) if dtype is None else dtype
        return paddle.expand(cast(value.detach(), dtype), shape)
    inferred = number_dtype(value)
    dtype = inferred if dtype is None else dtype
    category = kind(dtype)
    # torch lets a single float overflow to infinity.
    if value not in (0, 1) and not (category == FLOATING and all(type(size) is int and size == 1 for size in shape)):
        check_fits(value, dtype)
    return filled(shape, _NUMBER_TYPES[category](value if category in (BOOL, COMPLEX) else value.real), dtype)


def _inherited(source: Tensor, dtype: DType | None) -> DType:
    return source.dtype if dtype is None else dtype


@factory()
def full(size: Sequence[int], fill_value: Any, *, dtype: DType | None = None) -> Tensor:
    return _full(as_shape((), size), fill_value, dtype)


@factory()
def full_like(input: Tensor, fill_value: Any, *, dtype: DType | None = None) -> Tensor:
    return _full(shape_of(input), fill_value, _inherited(input, dtype))


@factory()
def new_full(input: Tensor, size: Sequence[int], fill_value: Any, *, dtype: DType | None = None) -> Tensor:
    return _full(as_shape((), size), fill_value, _inherited(input, dtype))


@factory()
def scalar_tensor(s: Any, *, dtype: DType | None = None) -> Tensor:
    if dtype is None and isinstance(as_number(s), complex):
        dtype = complex_dtype(or_default(None))
    return _full([], s, or_default(dtype))


def _register_constant(name: str, number: int) -> None:
    @factory(name)
    def sized(*sizes: Any, size: Any = None, dtype: DType | None = None) -> Tensor:
        return filled(as_shape(sizes, size), number, or_default(dtype))

    @factory(f"{name}_like")
    def like(input: Tensor, *, dtype: DType | None = None) -> Tensor:
        return filled(shape_of(input), number, _inherited(input, dtype))

    @factory(f"new_{name}")
    def new(input: Tensor, *sizes: Any, size: Any = None, dtype: DType | None = None) -> Tensor:
        return filled(as_shape(sizes, size), number, _inherited(input, dtype))


_register_constant("zeros", 0)
_register_constant("ones", 1)
# A program that reads an empty tensor by mistake then at least gives the same answer on every run.
_register_constant("empty", 0)


@factory()
def empty_strided(size: Sequence[int], stride: Sequence[int], *, dtype: DType | None = None) -> Tensor:
    shape, steps = as_shape((), size), as_ints(stride)
    if len(shape) != len(steps) or any(step < 0 for step in steps):
        raise RuntimeError(f"strides {steps} do not describe a tensor of size {shape}")
    if not shape or 0 in shape:
        return filled(shape, 0, or_default(dtype))
    length = 1 + sum((each - 1) * step for each, step in zip(shape, steps))
    return paddle.as_strided(filled([length], 0, or_default(dtype)), shape, steps)


@factory()
def new_empty_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], *, dtype: DType | None = None
) -> Tensor:
    return empty_strided(size, stride, dtype=_inherited(input, dtype))


@factory()
def empty_permuted(size: Sequence[int], physical_layout: Sequence[int], *, dtype: DType | None = None) -> Tensor:
    shape, order = as_shape((), size), list(physical_layout)
    if sorted(order) != list(range(len(shape))):
        raise RuntimeError("physical_layout must list each dimension of size once, counting from 0")
    stored = filled([shape[dim] for dim in order], 0, or_default(dtype))
    return paddle.transpose(stored, [order.index(dim) for dim in range(len(order))]) if order else stored
