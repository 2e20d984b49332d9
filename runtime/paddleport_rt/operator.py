"""Python's `operator` module, with torch's meaning for a tensor."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _functions as ops
from ._core.dtypes import TENSOR_TYPES
from ._tensor.assignments import at
from ._tensor.operators import ARITHMETIC, OPERANDS, binary

__all__ = ["add", "attrgetter", "eq", "floordiv", "methodcaller", "mul", "ne", "pow", "sub", "truediv"]


def _operator(name: str) -> Callable[[Any, Any], Any]:
    pythons, torchs = getattr(operator, name), getattr(ops, ARITHMETIC.get(name, name))
    with_array = binary(None, torchs)

    def call(left: Any, right: Any, /) -> Any:
        has_tensor = isinstance(left, TENSOR_TYPES) or isinstance(right, TENSOR_TYPES)
        if has_tensor and isinstance(left, OPERANDS) and isinstance(right, OPERANDS):
            return torchs(left, right)
        if has_tensor and isinstance(right, np.ndarray):
            return with_array(left, right)
        return pythons(left, right)

    return call


add, sub, mul, truediv, floordiv, pow, eq, ne = map(
    _operator, ("add", "sub", "mul", "truediv", "floordiv", "pow", "eq", "ne")
)


def _call_method(name: str, args: tuple[Any, ...], kwargs: dict[str, Any], receiver: Any) -> Any:
    return getattr(at(receiver), name)(*args, **kwargs)


def methodcaller(name: str, /, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
    return functools.partial(_call_method, name, args, kwargs)


def _read_attributes(paths: tuple[str, ...], receiver: Any) -> Any:
    found = [functools.reduce(lambda held, name: getattr(at(held), name), path.split("."), receiver) for path in paths]
    return found[0] if len(found) == 1 else tuple(found)


def attrgetter(path: str, /, *paths: str) -> Callable[[Any], Any]:
    return functools.partial(_read_attributes, (path, *paths))
