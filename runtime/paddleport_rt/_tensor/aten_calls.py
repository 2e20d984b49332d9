"""Calls on a wrapper subclass, as the aten operators that its `__torch_dispatch__` expects.

torch breaks composite operations into simpler operators first. Here that is done for indexing, casts and operators;
any other operation arrives whole, under its own name.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle

from .. import _functions as ops
from .. import method
from .._core import overriding
from .._core.dims import as_ints, wrap_dim
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.registry import FUNCTIONS, METHODS
from .operators import BINARY


def _slice(input: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1) -> Tensor:
    return input[(slice(None),) * wrap_dim(dim, input.ndim) + (slice(start, end, step),)]


def _to_copy(input: Tensor, *, dtype: Any = None, device: Any = None, **about_memory: Any) -> Tensor:
    return method.to(input, device=device, dtype=dtype, copy=True)


NOT_IN_PYTHON: dict[str, Callable[..., Any]] = {
    "alias": lambda input: input[...],
    "index": lambda input, indices: input[tuple(slice(None) if each is None else each for each in indices)],
    "slice": _slice,
    "_to_copy": _to_copy,
}
_CASTS = {"to", "cpu", "cuda", "type_as", "long", "int", "short", "bool", "float", "double", "half", "bfloat16"}
# They are answered from the wrapper itself.
_QUERIES = {"size", "numel", "nelement", "stride", "element_size", "is_floating_point", "is_complex", "requires_grad_"}


class Operator:
    """`aten.NAME`. It is each of its overloads too, as one Python function serves them all."""

    def __init__(self, name: str, function: Callable[..., Any] | None = None) -> None:
        self.__name__, self._function = (
            name,
            function or NOT_IN_PYTHON.get(name) or FUNCTIONS.get(name, METHODS.get(name)),
        )

    def __getattr__(self, overload: str) -> Operator:
        if overload.startswith("__"):
            raise AttributeError(overload)
        return operator("sort.stable") if (self.__name__, overload) == ("sort", "stable") else self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._function is None:
            refuse(f"torch.ops.aten.{self.__name__}", "it has no counterpart here; call the public operation")
        return self._function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"aten.{self.__name__}"


@functools.cache
def operator(name: str) -> Operator:
    return Operator(name, ops.sort if name == "sort.stable" else None)


def _send(wrapper: Any, called: Operator, *args: Any, **kwargs: Any) -> Any:
    if not overriding.is_wrapper(wrapper):
        return called(*args, **kwargs)
    return type(wrapper).__torch_dispatch__(called, (type(wrapper),), args, kwargs)


def _indexed(tensor: Any, index: Any) -> Any:
    """As in torch: integers and slices first, and then all index tensors at once."""
    items = [
        ops.as_tensor(each) if isinstance(each, list) else each for each in (index if type(index) is tuple else [index])
    ]
    start, dim, tensors = tensor, 0, {}
    for at, item in enumerate(items):
        if item is ...:
            dim = tensor.ndim - sum(map(_width, items[at + 1 :]))
        elif item is None:
            tensor, dim = _send(tensor, operator("unsqueeze"), tensor, dim), dim + 1
        elif isinstance(item, slice):
            if item != slice(None):
                bounds = (None if each is None else int(each) for each in (item.start, item.stop))
                tensor = _send(tensor, operator("slice"), tensor, dim, *bounds, int(item.step or 1))
            dim += 1
        elif isinstance(item, Tensor) and (item.ndim or item.dtype == paddle.bool):
            tensors[dim], dim = item, dim + _width(item)
        else:
            tensor = _send(tensor, operator("select"), tensor, dim, int(item))
    if not tensors:
        return _send(tensor, operator("alias"), tensor) if tensor is start else tensor
    covered = {first + n for first, item in tensors.items() for n in range(1, _width(item))}
    indices = [tensors.get(each) for each in range(max(tensors) + 1) if each not in covered]
    return _send(next(filter(overriding.is_wrapper, (tensor, *indices)), None), operator("index"), tensor, indices)


def _width(item: Any) -> int:
    return item.ndim if isinstance(item, Tensor) and item.dtype == paddle.bool else int(item is not None)


def _narrowing(input: Tensor, dim: int, start: Any, length: Any) -> tuple[Any, ...]:
    first = int(start) + input.shape[dim] * (int(start) < 0)
    return input, dim, first, first + int(length)


def _cast(wrapper: Any, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    def small(each: Any) -> Any:
        return ops.empty(1, dtype=each.dtype, device=each.device) if overriding.is_wrapper(each) else each

    result = func(first := small(args[0]), *map(small, args[1:]), **kwargs)
    if result is first or args[0] is not wrapper:
        return args[0] if result is first else result
    return _send(wrapper, operator("_to_copy"), wrapper, dtype=result.dtype, device=result.device)


def dispatch(wrapper: Any, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    name = func.__name__
    if name in _QUERIES:
        return NotImplemented
    if name in BINARY:
        name, reflected = BINARY[name]
        args = args[::-1] if reflected else args
    if name == "__getitem__":
        return _indexed(*args)
    if name in _CASTS:
        return _cast(wrapper, func, args, kwargs)
    if name in ("contiguous", "is_contiguous"):
        return wrapper if name == "contiguous" else True
    if name == "narrow":
        name, args, kwargs = "slice", _narrowing(*args, **kwargs), {}
    elif name == "flip":
        args, kwargs = (args[0], as_ints(*args[1:], *kwargs.values())), {}
    elif name == "matmul" and all(each.ndim == 2 for each in args):
        name = "mm"
    elif name == "sort" and "stable" in kwargs:
        name = "sort.stable"
    called = operator(name)
    return _send(wrapper, called if called._function else Operator(name, func), *args, **kwargs)
