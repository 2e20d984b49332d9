"""The few names of `torch._C` that libraries use: tracing, overrides, and switches of TorchScript's fusers."""

from __future__ import annotations

from .._core.devices import default_device
from .._core.overriding import disabled, suspended
from ..compiler import is_compiling, reset
from . import _functorch as _functorch
from . import _nn as _nn

__all__ = [
    "DisableTorchFunction",
    "DisableTorchFunctionSubclass",
    "_are_functorch_transforms_active",
    "_disabled_torch_function_impl",
    "_get_default_device",
    "_get_privateuse1_backend_name",
    "_get_tracing_state",
    "_is_tracing",
    "_jit_can_fuse_on_cpu",
    "_jit_can_fuse_on_gpu",
    "_jit_override_can_fuse_on_cpu",
    "_jit_override_can_fuse_on_gpu",
    "_jit_set_nvfuser_enabled",
    "_jit_set_nvfuser_guard_mode",
    "_jit_set_profiling_executor",
    "_jit_set_profiling_mode",
    "_jit_set_texpr_fuser_enabled",
    "_log_api_usage_once",
]

_are_functorch_transforms_active = _is_tracing = _jit_can_fuse_on_cpu = _jit_can_fuse_on_gpu = is_compiling
_get_tracing_state = _log_api_usage_once = reset
_jit_override_can_fuse_on_cpu = _jit_override_can_fuse_on_gpu = _jit_set_nvfuser_guard_mode = reset
_jit_set_nvfuser_enabled = _jit_set_texpr_fuser_enabled = _jit_set_profiling_executor = _jit_set_profiling_mode = reset
DisableTorchFunction = DisableTorchFunctionSubclass = suspended
_disabled_torch_function_impl = disabled


def _get_default_device() -> str:
    return default_device().type


def _get_privateuse1_backend_name() -> str:
    return "privateuseone"
