"""Methods whose answer in Paddle is plainly a fault for some tensors. For those, torch's operation answers."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle

from .._core.dtypes import FLOATING, Tensor, kind
from .._core.registry import METHODS, Operation
from .methods import completed

# Below this many elements the drift of a float32 sum is within rounding.
_MANY = 2**16


def is_long(tensor: Tensor) -> bool:
    return math.prod(tensor.shape) > _MANY and tensor.dtype is paddle.float32


def is_bool(tensor: Tensor) -> bool:
    return tensor.dtype is paddle.bool


def _has_wrong_mean(tensor: Tensor) -> bool:
    if (dtype := tensor.dtype) is paddle.float32:
        return math.prod(tensor.shape) > _MANY
    return kind(dtype) < FLOATING


def corrected_mean(name: str, native: Operation) -> Operation:
    return corrected_where(_has_wrong_mean)(name, native)


def has_no_plain_values(tensor: Tensor) -> bool:
    return tensor.dtype is paddle.bfloat16 or not tensor._is_initialized()


def is_half_with_gradient(tensor: Tensor) -> bool:
    return not tensor.stop_gradient and tensor.itemsize == 2


def _has_paddles_own_form(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """A name, or a dtype that is given by position or as text."""
    return (
        "name" in kwargs
        or any(isinstance(each, (str, paddle.dtype)) for each in args)
        or (isinstance(kwargs.get("dtype"), str) or None in args[1:2])
    )


def corrected_where(is_wrong: Callable[[Tensor], bool]) -> Callable[[str, Operation], Operation]:
    def correct(name: str, native: Operation) -> Operation:
        torchs = METHODS[name.strip("_")]

        @functools.wraps(native)
        def method(self: Tensor, *args: Any, **kwargs: Any) -> Any:
            if is_wrong(self) and not _has_paddles_own_form(args, kwargs):
                return torchs(self, *args, **kwargs)
            return native(self, *args, **kwargs)

        return completed(name.strip("_"), method)

    return correct
