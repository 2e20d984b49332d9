"""`torch.compile` and `torch.compiler`. Compiling changes only speed, so the code runs as it is written."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

__all__ = [
    "allow_in_graph",
    "assume_constant_result",
    "compile",
    "cudagraph_mark_step_begin",
    "disable",
    "is_compiling",
    "is_dynamo_compiling",
    "is_exporting",
    "reset",
    "set_stance",
]


def compile(model: Any = None, *, disable: bool = False, **options: Any) -> Any:
    if model is None:
        return lambda model: compile(model, disable=disable)
    from ._dynamo.eval_frame import OptimizedModule
    from .nn.modules.module import Module

    return OptimizedModule(model) if isinstance(model, Module) and not disable else model


def unchanged(fn: Any = None, *args: Any, **kwargs: Any) -> Any:
    """A decorator that may be used with or without arguments."""
    return unchanged if fn is None or isinstance(fn, bool) else fn


disable = allow_in_graph = assume_constant_result = unchanged


def is_compiling() -> bool:
    return False


is_dynamo_compiling = is_exporting = is_compiling


def reset(*args: Any, **kwargs: Any) -> None:
    """Nothing is compiled, so there is nothing to forget or to give hints to."""


cudagraph_mark_step_begin = reset


class set_stance(contextlib.ContextDecorator, contextlib.nullcontext[None]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()


class CompilerOptions:
    """Takes any setting of a compiler that never runs."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, CompilerOptions())

    def __bool__(self) -> bool:
        return False

    patch: Callable[..., set_stance] = set_stance
