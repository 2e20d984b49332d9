"""Switching autocast on and off. Operations obey it through the decorators of `_core/autocast.py`."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any

import paddle

from .._core.autocast import autocasts, state
from .._core.dtypes import DType
from .._core.places import ONLY_CPU

__all__ = ["autocast", "custom_bwd", "custom_fwd", "is_autocast_available"]


def is_autocast_available(device_type: str) -> bool:
    return device_type in ("cpu", "cuda", "mps", "xpu", "hpu", "xla", "ipu", "mtia", "maia")


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return device_type in state.enabled


def set_autocast_enabled(device_type: Any = "cuda", enabled: bool | None = None) -> None:
    if enabled is None:  # the older form, with no device
        device_type, enabled = "cuda", device_type
    state.enabled = state.enabled | {device_type} if enabled else state.enabled - {device_type}


def get_autocast_dtype(device_type: str) -> DType:
    return state.dtypes.get(device_type, paddle.float16)


def set_autocast_dtype(device_type: str, dtype: DType) -> None:
    state.dtypes[device_type] = dtype


def is_autocast_cache_enabled() -> bool:
    return state.cache_enabled


def set_autocast_cache_enabled(enabled: bool) -> None:
    state.cache_enabled = enabled


def clear_autocast_cache() -> None:
    """Casts are never cached."""


is_autocast_cpu_enabled = functools.partial(is_autocast_enabled, "cpu")
set_autocast_cpu_enabled = functools.partial(set_autocast_enabled, "cpu")
get_autocast_cpu_dtype = functools.partial(get_autocast_dtype, "cpu")
get_autocast_gpu_dtype = functools.partial(get_autocast_dtype, "cuda")
set_autocast_cpu_dtype = functools.partial(set_autocast_dtype, "cpu")
set_autocast_gpu_dtype = functools.partial(set_autocast_dtype, "cuda")


class autocast:
    def __init__(
        self, device_type: str, dtype: DType | None = None, enabled: bool = True, cache_enabled: bool | None = None
    ) -> None:
        if not isinstance(device_type, str):
            raise ValueError(f"Expected `device_type` of type `str`, got: `{type(device_type)}`")
        if not is_autocast_available(device_type := device_type.partition(":")[0]):
            raise RuntimeError(f"User specified an unsupported autocast device_type '{device_type}'")
        self.device, self.fast_dtype = device_type, dtype or get_autocast_dtype(device_type)
        if enabled and device_type == "cuda" and ONLY_CPU:
            warnings.warn("CUDA is not available. Disabling autocast.", stacklevel=2)
            enabled = False
        if enabled and device_type == "cpu" and self.fast_dtype not in (paddle.bfloat16, paddle.float16):
            warnings.warn("CPU autocast supports only bfloat16 and float16. Disabling autocast.", stacklevel=2)
            enabled = False
        self._enabled, self._cache_enabled = enabled, state.cache_enabled if cache_enabled is None else cache_enabled
        self._outer: list[Any] = []

    def __enter__(self) -> autocast:
        self._outer.append((state.enabled, state.dtypes, state.cache_enabled))
        state.dtypes, state.cache_enabled = {**state.dtypes, self.device: self.fast_dtype}, self._cache_enabled
        set_autocast_enabled(self.device, self._enabled)
        return self

    def __exit__(self, *exception: object) -> None:
        state.enabled, state.dtypes, state.cache_enabled = self._outer.pop()

    def __call__(self, func: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(func)
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return func(*args, **kwargs)

        return call


def current_state_context(device_type: str) -> autocast:
    """A context that brings back the present state, for the backward pass."""
    return autocast(device_type, get_autocast_dtype(device_type), is_autocast_enabled(device_type))


def custom_fwd(fwd: Callable[..., Any] | None = None, *, device_type: str, cast_inputs: DType | None = None) -> Any:
    if fwd is None:
        return functools.partial(custom_fwd, device_type=device_type, cast_inputs=cast_inputs)

    @functools.wraps(fwd)
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        casts = cast_inputs is not None and is_autocast_enabled(device_type)
        ctx._autocast = autocast(device_type, enabled=False) if casts else current_state_context(device_type)
        if not casts:
            return fwd(ctx, *args, **kwargs)
        with autocast(device_type):
            set_autocast_dtype(device_type, cast_inputs)
            return autocasts(fwd)(ctx, *args, **kwargs)  # casts the arguments, and runs with autocast off

    return forward


def custom_bwd(bwd: Callable[..., Any] | None = None, *, device_type: str) -> Any:
    if bwd is None:
        return functools.partial(custom_bwd, device_type=device_type)

    @functools.wraps(bwd)
    def backward(ctx: Any, *gradients: Any) -> Any:
        with ctx._autocast:
            return bwd(ctx, *gradients)

    return backward
