"""TorchScript's decorators and helpers."""

from __future__ import annotations

import builtins
import copy
import functools
import types
import typing
from collections.abc import Callable
from typing import Any

from .._core.errors import refuse
from .._future import Future
from ..compiler import is_compiling, set_stance, unchanged
from ..nn.modules.module import Module
from ._modules import FrozenModule, RecursiveScriptModule, ScriptModule

script_method = script_if_tracing = _script_if_tracing = unchanged
export = ignore = unused = interface = _overload = _overload_method = unchanged
is_scripting = is_tracing = is_compiling
optimized_execution = set_stance
Error = RuntimeError
_SCRIPTED = "_scripted_code"


class _ScriptFunctionType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        is_scripted = cls is ScriptFunction and type(instance) is types.FunctionType and _SCRIPTED in vars(instance)
        return (is_scripted and vars(instance)[_SCRIPTED] is instance.__code__) or super().__instancecheck__(instance)


class ScriptFunction(metaclass=_ScriptFunctionType):
    """A scripted function stays a function, so that calling it costs nothing more and Paddle can rewrite it."""


def _scripted_function(function: types.FunctionType) -> types.FunctionType:
    code = function.__code__
    twin = types.FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    twin.__kwdefaults__ = function.__kwdefaults__
    for name in functools.WRAPPER_ASSIGNMENTS:
        setattr(twin, name, getattr(function, name))
    vars(twin).update(vars(function), **{_SCRIPTED: code})  # a wrapper copies this, and has other code
    return twin


def script(obj: Any, *args: Any, **kwargs: Any) -> Any:
    if builtins.isinstance(obj, Module):
        for module in obj.modules():
            if reason := getattr(type(module), "_why_not_scripted", None):
                refuse("torch.jit.script", reason)
        return RecursiveScriptModule.of(obj)
    is_plain = type(obj) is types.FunctionType and not builtins.isinstance(obj, ScriptFunction)
    return _scripted_function(obj) if is_plain else obj


def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value


def freeze(mod: Module, preserved_attrs: Any = None, optimize_numerics: bool = True) -> Module:
    if not builtins.isinstance(mod, ScriptModule):
        raise RuntimeError("only a ScriptModule can be frozen; pass the module to torch.jit.script or torch.jit.trace")
    if mod.training:
        raise RuntimeError("call eval() on a module before freezing it")
    source = mod._source if type(mod) is FrozenModule else mod
    return FrozenModule(copy.deepcopy(source).requires_grad_(False), preserved_attrs or ())


def optimize_for_inference(mod: Module, other_methods: Any = None) -> Module:
    return freeze(mod.eval(), other_methods)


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
