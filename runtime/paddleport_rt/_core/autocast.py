"""The state of autocast, and the decorators that make an operation obey it.

Put a decorator directly on the function, under `@op(...)` or `@operation`.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Container
from typing import Any, TypeVar

import paddle

from .devices import device_of
from .dtypes import FLOATING, DType, Tensor, cast, kind
from .kernels import call_widened, map_tensors, missing_kernel_dtype, tensors_in

Function = TypeVar("Function", bound=Callable[..., Any])


class _State(threading.local):
    def __init__(self) -> None:
        self.enabled: frozenset[str] = frozenset()  # device types
        self.dtypes: dict[str, DType] = {"cpu": paddle.bfloat16, "cuda": paddle.float16}
        self.cache_enabled = True


state = _State()


def _device_type(tensor: Tensor) -> str:
    return device_of(tensor).type


def is_eligible(tensor: Tensor, device_types: Container[str]) -> bool:
    dtype = tensor.dtype
    return kind(dtype) == FLOATING and dtype != paddle.float64 and _device_type(tensor) in device_types


def call_cast(function: Callable[..., Any], dtype: DType | None, args: Any, kwargs: dict[str, Any]) -> Any:
    """Call with the tensors in this dtype, or with None in autocast's own."""
    enabled = state.enabled

    def lower(tensor: Tensor) -> Tensor:
        return cast(tensor, dtype or state.dtypes[_device_type(tensor)]) if is_eligible(tensor, enabled) else tensor

    if not any(_device_type(tensor) in enabled for tensor in tensors_in((args, kwargs))):
        return function(*args, **kwargs)
    args, kwargs = map_tensors(lower, (args, kwargs))
    state.enabled = frozenset()  # the operations this one is built from must not cast again
    try:
        return function(*args, **kwargs)
    except RuntimeError as error:
        narrow = missing_kernel_dtype(error)
        if narrow is None:
            raise
        return call_widened(function, narrow, args, kwargs)
    finally:
        state.enabled = enabled


def _casting(function: Function, dtype: DType | None) -> Function:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if state.enabled:
            return call_cast(function, dtype, args, kwargs)
        return function(*args, **kwargs)

    return call  # type: ignore[return-value]


def autocasts(function: Function) -> Function:
    """Under autocast, run in the autocast dtype: products and convolutions."""
    return _casting(function, None)


def autocasts_to_float32(function: Function) -> Function:
    """Under autocast, run in float32: losses and decompositions."""
    return _casting(function, paddle.float32)
