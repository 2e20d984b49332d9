"""aten's operators, and handing one to the wrapper subclass among its arguments."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import _functions as ops
from .. import method
from .._core import overriding
from .._core.dims import wrap_dim
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.registry import FUNCTIONS, METHODS


def _slice(input: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1) -> Tensor:
    return input[(slice(None),) * wrap_dim(dim, input.ndim) + (slice(start, end, step),)]


def _to_copy(input: Tensor, *, dtype: Any = None, device: Any = None, **about_memory: Any) -> Tensor:
    return method.to(input, device=device, dtype=dtype, copy=True)


def _embedding(weight: Tensor, indices: Tensor, padding_idx: int = -1, *options: bool) -> Tensor:
    from ..nn.functional.embeddings import embedding

    return embedding(indices, weight, None if padding_idx < 0 else padding_idx, None, 2.0, *options)


def _convolution(*args: Any) -> Tensor:
    from ..nn.functional.convolutions import convolution

    return convolution(*args)


def _constant_pad_nd(input: Tensor, pad: list[int], value: float = 0) -> Tensor:
    from ..nn.functional._top_level import constant_pad_nd

    return constant_pad_nd(input, pad, value)


NOT_IN_PYTHON: dict[str, Callable[..., Any]] = {
    "alias": lambda input: input[...],
    "index": lambda input, indices: input[tuple(slice(None) if each is None else each for each in indices)],
    "constant_pad_nd": _constant_pad_nd,
    "convolution": _convolution,
    "embedding": _embedding,
    "slice": _slice,
    "_to_copy": _to_copy,
    "_unsafe_view": ops.reshape,
    "_local_scalar_dense": method.item,
    "_softmax": lambda input, dim, half_to_float: ops.softmax(input, dim),
    "_log_softmax": lambda input, dim, half_to_float: ops.log_softmax(input, dim),
}
# The operators that the program has looked up. A handler can single out no other.
named: set[str] = set()


class Operator:
    """`aten.NAME`. It is its overloads too, as one function serves them all, except `out` and `sort.stable`."""

    def __init__(self, name: str, function: Callable[..., Any] | None = None) -> None:
        self.__name__, self._function = name, function or NOT_IN_PYTHON.get(name)

    def __getattr__(self, overload: str) -> Operator:
        if overload.startswith("__"):
            raise AttributeError(overload)
        is_apart = overload == "out" or (self.__name__, overload) == ("sort", "stable")
        return operator(f"{self.__name__}.{overload}") if is_apart else self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (function := self._function or counterpart(self.__name__.partition(".")[0])) is None:
            refuse(f"torch.ops.aten.{self.__name__}", "it has no counterpart here; call the public operation")
        return function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"aten.{self.__name__}"


def counterpart(name: str) -> Callable[..., Any] | None:
    return FUNCTIONS.get(name, METHODS.get(name))


@functools.cache
def operator(name: str) -> Operator:
    return Operator(name)


def operator_for(name: str, func: Callable[..., Any]) -> Operator:
    """For a call that is handed over whole. `func` may be of another namespace, as `gelu` and `linalg.norm` are."""
    if name != func.__name__ or func in (FUNCTIONS.get(name), METHODS.get(name)):
        return operator(name)
    if counterpart(name) or name in NOT_IN_PYTHON:
        return Operator(name, func)
    operator(name)._function = func
    return operator(name)


@functools.cache
def composites() -> dict[str, tuple[list[str], ...]]:
    """For each operation that is no operator, the operators that get its arguments, and those that follow."""
    rows = (line.partition(":") for line in Path(__file__).with_name("composites.txt").read_text("utf-8").splitlines())
    return {name: tuple(map(str.split, parts.split("|"))) for name, _, parts in rows if not name.startswith("#")}


def send(called: str | Operator, *args: Any, **kwargs: Any) -> Any:
    called = operator(called) if isinstance(called, str) else called
    wrappers = overriding.one_of_each_class(overriding.is_wrapper, args, kwargs)
    if not wrappers:
        return called(*args, **kwargs)
    for each in wrappers:
        result = type(each).__torch_dispatch__(called, tuple(map(type, wrappers)), args, kwargs)
        if result is not NotImplemented:
            return result
    raise TypeError(f"none of {[type(each).__name__ for each in wrappers]} handles {called}")
