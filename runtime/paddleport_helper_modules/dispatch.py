"""What the helpers for tensors share."""

import builtins
import collections
import functools
import types
from collections.abc import Callable
from typing import Any

import paddle

is_tensor = paddle.is_tensor


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a helper that stands for a method. Any object other than a tensor gets its own method of that name."""

    @functools.wraps(function)
    def call(input: Any, *args: Any, **kwargs: Any) -> Any:
        if paddle.is_tensor(input):
            return function(input, *args, **kwargs)
        return getattr(input, function.__name__)(*args, **kwargs)

    return call


def _result_type(*operands: Any) -> Any:
    """torch's promotion: the highest kind wins, and within it tensors with dimensions, then 0-d ones, then numbers."""
    names = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
    order = [getattr(paddle, name) for name in names.split()]
    ranked = []
    for each in operands:
        is_tensor = paddle.is_tensor(each)
        place = order.index(each.dtype) if is_tensor else {bool: 0, int: 5, complex: 10}.get(type(each), 8)
        ranked.append(((place > 0) + (place > 5) + (place > 9), is_tensor + (is_tensor and each.ndim > 0), place))
    kind, sort, place = builtins.max(ranked)  # this file may define its own `max`
    return paddle.complex128 if kind == 3 and any(each[1] >= sort and each[2] == 9 for each in ranked) else order[place]


def _like(value: Any, dtype: Any) -> Any:
    return value.astype(dtype) if paddle.is_tensor(value) else paddle.to_tensor(value, dtype)


def _named(fields: str, *values: Any) -> Any:
    return collections.namedtuple("Result", fields)(*values)


def absent(name: str) -> Any:
    """For a name of an older torch, which fails in today's too."""
    raise AttributeError(f"{name} does not exist in the torch that this code was converted from")


class ByName(types.SimpleNamespace):
    """Stands for one of torch's modules, where a project looks names up in it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise NotImplementedError(f"{name} was not named in the converted source; add it in paddleport_helpers.py")
