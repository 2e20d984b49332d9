"""TorchScript's decorators and helpers."""

from __future__ import annotations

import builtins
import copy
import types
import typing
from collections.abc import Callable
from typing import Any

from .._core.errors import refuse
from .._future import Future
from ..compiler import is_compiling, set_stance, unchanged
from ..nn.modules.module import Module
from ..nn.modules.module.members import SCRIPTED_METHODS

script_method = script_if_tracing = _script_if_tracing = unchanged
export = ignore = unused = interface = _overload = _overload_method = unchanged
is_scripting = is_tracing = is_compiling
optimized_execution = set_stance
Error = RuntimeError


class Attribute(typing.NamedTuple):
    """Stands for its value on a `ScriptModule`, and on any module once that is scripted."""

    value: Any
    type: Any


class ScriptModule(Module):
    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value.value if type(value) is Attribute else value)

    def save(self, f: Any, _extra_files: dict[str, Any] | None = None) -> None:
        SCRIPTED_METHODS["save"](self, f, _extra_files)


def script(obj: Any, *args: Any, **kwargs: Any) -> Any:
    if builtins.isinstance(obj, Module):
        for module in obj.modules():
            if reason := getattr(type(module), "_why_not_scripted", None):
                refuse("torch.jit.script", reason)
        obj._is_scripted = True  # which gives it `save`
        for module in obj.modules():
            vars(module).update({name: each.value for name, each in vars(module).items() if type(each) is Attribute})
    return obj


class ScriptFunction:
    pass


def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value


def freeze(mod: Module, preserved_attrs: Any = None, optimize_numerics: bool = True) -> Module:
    if mod.training:
        raise RuntimeError("call eval() on a module before freezing it")
    return copy.deepcopy(mod).requires_grad_(False)


def optimize_for_inference(mod: Module, other_methods: Any = None) -> Module:
    return freeze(mod.eval())


def fork(func: Callable[..., Any], *args: Any, **kwargs: Any) -> Future:
    return Future(func(*args, **kwargs))


def wait(future: Future) -> Any:
    return future.wait()


def isinstance(obj: Any, target_type: Any) -> bool:
    """Looks inside containers, as for `List[Tensor]`."""
    origin, parts = typing.get_origin(target_type), typing.get_args(target_type)
    if type(target_type) is tuple or origin in (typing.Union, types.UnionType):
        return any(isinstance(obj, option) for option in parts or target_type)
    if target_type is Any or not builtins.isinstance(obj, origin or target_type):
        return target_type is Any
    if origin is dict:
        return all(isinstance(key, parts[0]) and isinstance(value, parts[1]) for key, value in obj.items())
    if origin is tuple:
        return len(obj) == len(parts) and all(map(isinstance, obj, parts))
    return origin is None or all(isinstance(item, parts[0]) for item in obj)
