"""Converted code under `paddle.jit.to_static` and `paddle.jit.save`.

Only this file loads with the runtime. It hands converted models to the rest, and any other model to Paddle as before.
"""

from __future__ import annotations

import functools
import inspect
from typing import Any

import paddle
from paddle.jit.dy2static.program_translator import (
    ASTStaticFunction,
    ConcreteProgram,
    ProgramCache,
    SymbolicStaticFunction,
)

from .._core import autocast
from .._core.registry import RUNTIME


def _comes_from_runtime(value: Any) -> bool:
    name = value.__name__ if inspect.ismodule(value) else type(value).__module__
    return f"{name}.".startswith(f"{RUNTIME}.")


def is_converted(function: Any, owner: Any = None) -> bool:
    """Whether it is a layer that holds one of the runtime's modules, or code from a file that imports the runtime."""
    from ..nn.modules.module import Module

    if isinstance(function, paddle.nn.Layer):
        function, owner = function.forward, function
    if isinstance(owner, paddle.nn.Layer) and any(
        isinstance(layer, Module) for layer in paddle.nn.Layer.sublayers(owner, include_self=True)
    ):
        return True
    names = getattr(inspect.unwrap(getattr(function, "dygraph_function", function)), "__globals__", {})
    return any(map(_comes_from_runtime, names.values()))


def _holds_converted(function: Any) -> bool:
    if "_is_converted" not in vars(function):
        function._is_converted = is_converted(function.dygraph_function, function.class_instance)
    return function._is_converted


def _call_program(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """One program for each state of the settings that tracing reads. Paddle uses `is_train` only as a part of a key."""
    args, kwargs = function._function_spec.unified_args_and_kwargs(args, kwargs)
    lowered = frozenset((device, autocast.state.dtypes[device]) for device in autocast.state.enabled)
    settings = function._is_train_mode(), paddle.is_grad_enabled(), paddle.get_default_dtype(), lowered
    program, runner = function.get_concrete_program(*args, **kwargs, is_train=settings)
    given = [each for each in paddle.utils.flatten(args) if isinstance(each, paddle.Tensor)]
    if not program.kwargs["writes"].are_enough_for(given):
        return function._call_dygraph_function(*args, **kwargs)
    runner.training = function._is_train_mode()
    return runner(args)


def install() -> None:
    build, look_up = ConcreteProgram.pir_from_func_spec, ProgramCache.__getitem__
    call_whole, call_in_pieces = ASTStaticFunction._perform_call, SymbolicStaticFunction._perform_call
    paddles_save = paddle.jit.save

    def build_program(func_spec: Any, class_instance: Any, **options: Any) -> Any:
        if is_converted(func_spec.dygraph_function, class_instance):
            from .capture import capture

            return capture(build, func_spec, class_instance=class_instance, **options)
        return build(func_spec=func_spec, class_instance=class_instance, **options)

    def current_program(cache: Any, key: Any) -> Any:
        found = look_up(cache, key)
        if found[0].kwargs.get("is_outdated", bool)():
            del cache._caches[hash(key)]
            return look_up(cache, key)
        return found

    def call_with_full_graph(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        return (
            _call_program(function, args, kwargs)
            if _holds_converted(function)
            else call_whole(function, *args, **kwargs)
        )

    def call_without_full_graph(function: Any, *args: Any, **kwargs: Any) -> Any:
        """Paddle would cut the code at each call into the runtime, and a view does not survive a cut."""
        if not _holds_converted(function):
            return call_in_pieces(function, *args, **kwargs)
        spec = function._function_spec
        function.last_call_input_spec = spec.args_to_input_spec(*spec.unified_args_and_kwargs(args, kwargs))[0]
        return function._call_dygraph_function(*args, **kwargs)

    @functools.wraps(paddles_save)
    def save(layer: Any, path: Any, input_spec: Any = None, **configs: Any) -> None:
        layer = getattr(layer, "_traced_module", layer)  # of a function from torch.jit.trace
        if not is_converted(layer):
            paddles_save(layer, path, input_spec, **configs)
            return
        from . import saving

        saving.save(layer, path, input_spec, **configs)

    ConcreteProgram.pir_from_func_spec = staticmethod(build_program)
    ProgramCache.__getitem__ = current_program
    ASTStaticFunction._perform_call = call_with_full_graph
    SymbolicStaticFunction._perform_call = call_without_full_graph
    paddle.jit.save = save
