"""What weight norm, spectral norm and pruning share: a hook that recomputes a tensor before each call."""

from __future__ import annotations

from typing import Any

from ..._core.dtypes import Tensor
from ..modules.module import Module
from ..parameter import Parameter, is_lazy


def find_hook(module: Module, hook_type: type, name: str) -> int | None:
    hooks = module._forward_pre_hooks.items()
    return next((key for key, hook in hooks if isinstance(hook, hook_type) and hook.name == name), None)  # type: ignore[attr-defined]


def take_hook(module: Module, hook_type: type, name: str) -> Any:
    key = find_hook(module, hook_type, name)
    if key is None:
        raise ValueError(f"{hook_type.__name__} of '{name}' not found in {module}")
    return module._forward_pre_hooks.pop(key)


def take_parameter(module: Module, hook_type: type, name: str) -> Any:
    """Remove the parameter that a new hook is going to compute."""
    if find_hook(module, hook_type, name) is not None:
        raise RuntimeError(f"Cannot register two {hook_type.__name__} hooks on the same parameter {name}")
    parameter = getattr(module, name)
    if parameter is None or is_lazy(parameter):
        raise ValueError(f"{hook_type.__name__} cannot be applied to `{name}`, which is None or uninitialized")
    delattr(module, name)
    return parameter


def bake(module: Module, name: str, value: Tensor, *suffixes: str) -> None:
    """Make the computed tensor a parameter again, and drop those that it came from."""
    for suffix in ("", *suffixes):
        delattr(module, name + suffix)
    module.register_parameter(name, Parameter(value))
