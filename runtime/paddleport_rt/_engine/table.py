"""The table of primitives, and what all its rows share: dtypes, refusals and keyword names."""

from __future__ import annotations

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .dtypes import ALL, SMALL_INTS, Array
from .missing import stop
from .tensor import Tensor, fresh

Primitive = Callable[..., Any]
Decorator = Callable[[Primitive], Primitive]

KERNELS: dict[str, Primitive] = {}  # paddle._C_ops.NAME
FUNCTIONS: dict[str, Primitive] = {}  # paddle.NAME
METHODS: dict[str, Any] = {}  # paddle.Tensor.NAME


def require(name: str, dtype: Any, dtypes: frozenset[str]) -> None:
    """Refuse in Paddle's words, which the runtime reads to choose a wider dtype."""
    if dtype.name not in dtypes:
        key = f"(CPU, Undefined(AnyLayout), {dtype.name})"
        raise RuntimeError(f"(NotFound) The kernel with key {key} of kernel `{name}` is not registered.")


def check(condition: Any, complaint: str) -> None:
    if not condition:
        raise ValueError(f"(InvalidArgument) {complaint}")


def integer(value: Any) -> int:
    return int(value._values.item()) if isinstance(value, Tensor) else operator.index(value)


def integers(values: Any) -> list[int]:
    """From one integer, a sequence or a tensor."""
    values = values._values.tolist() if isinstance(values, Tensor) else values
    values = values.tolist() if isinstance(values, np.ndarray) else values
    return [integer(each) for each in (values if isinstance(values, (list, tuple)) else [values])]


def wrapped(axis: Any, ndim: int) -> int:
    axis, count = integer(axis), ndim or 1
    check(-count <= axis < count, f"axis {axis} is out of range for {ndim} dimensions")
    return axis % count


def _unwrapped(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_unwrapped(each) for each in value]
    return value._values if isinstance(value, Tensor) else value


def _called(name: str, function: Primitive, args: Any, kwargs: dict[str, Any]) -> Any:
    """Paddle accepts more forms of a call than the engine, so an unknown form stops the check and does not raise."""
    try:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)
    except TypeError:
        try:
            inspect.signature(function).bind(*args, **kwargs)
        except TypeError as error:
            stop(f"such form of {name} ({error})")
        raise


def view_kernel(function: Primitive) -> Primitive:
    """A kernel on tensors of every dtype, which decides itself what its result shares."""
    name = function.__name__
    KERNELS[name] = functools.wraps(function)(lambda *args, **kwargs: _called(name, function, args, kwargs))
    return KERNELS[name]


def kernel(
    dtypes: frozenset[str] = ALL, name: str = "", *, by: int | None = 0, floats: frozenset[str] = frozenset()
) -> Decorator:
    """A kernel from a function of arrays. Its results get memory of their own.

    It exists where argument `by` has one of the `dtypes`. One of the `floats` is made float32 first.
    """

    def decorate(function: Primitive) -> Primitive:
        own = name or function.__name__.removesuffix("_")

        def call(*args: Any, **kwargs: Any) -> Any:
            arrays = _unwrapped(args)
            if by is not None and by < len(arrays):
                first = arrays[by][0] if isinstance(arrays[by], list) and arrays[by] else arrays[by]
                check(isinstance(first, np.ndarray) and first is not args[by], f"{own}(): the argument must be Tensor")
                if first.dtype.name in floats:
                    first = arrays[by] = first.astype(np.float32)
                require(own, first.dtype, dtypes)
            result = _called(own, function, arrays, {key: _unwrapped(value) for key, value in kwargs.items()})
            return type(result)(map(fresh, result)) if isinstance(result, (tuple, list)) else fresh(result)

        KERNELS[own] = call
        return call

    return decorate


def public(name: str = "", *, function: bool = True, method: bool = True, refused: str = "", **names: str) -> Decorator:
    """`paddle.NAME` and `Tensor.NAME`. `names` are its other keywords; `refused`, those of torch's that it lacks."""

    def decorate(definition: Primitive) -> Primitive:
        own = name or definition.__name__.removesuffix("_")

        def call(*args: Any, **kwargs: Any) -> Any:
            if wrong := kwargs.keys() & refused.split():
                raise TypeError(f"{own}() got an unexpected keyword argument {wrong.pop()!r}")
            return _called(own, definition, args, {names.get(key, key): value for key, value in kwargs.items()})

        for wanted, table in ((function, FUNCTIONS), (method, METHODS)):
            if wanted:
                table[own] = call
        return call

    return decorate


def in_bounds(index: Array, size: int, name: str, negative: bool = True) -> Array:
    """Beyond its bounds Paddle raises, crashes or reads other memory, depending on the kernel."""
    check(index.dtype.name not in SMALL_INTS and index.dtype.kind == "i", "an index must be int32 or int64")
    if index.size and (index.max() >= size or index.min() < -size * negative):
        stop(f"{name} with an index out of bounds")
    return np.where(index < 0, index + size, index)
