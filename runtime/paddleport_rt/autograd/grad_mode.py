"""Turning the recording of gradients on and off."""

from __future__ import annotations

import contextlib
import functools
import inspect
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ContextDecorator
from typing import Any, TypeVar

from paddle.base import core

from .._core.errors import refuse

__all__ = ["enable_grad", "inference_mode", "no_grad", "set_grad_enabled", "set_multithreading_enabled"]


Decorated = TypeVar("Decorated", bound=Callable[..., Any])


DUALS_NEED_GRAPH = "tangents are found from the graph here, so use dual tensors where gradients are enabled"


class _State(threading.local):
    is_inference = False
    has_duals = False
    in_forward_mode = False  # a backward pass stands for it, and must follow torch's forward formulas
    in_jvp = False  # the first of its two passes is running, of which only the graph is used
    is_batched = False  # torch would run a backward pass under `vmap` here, with other formulas


state = _State()


@contextlib.contextmanager
def flagged(name: str, value: bool = True) -> Iterator[None]:
    before = getattr(state, name)
    setattr(state, name, value)
    try:
        yield
    finally:
        setattr(state, name, before)


def is_grad_enabled() -> bool:
    return core._has_grad()


def is_inference_mode_enabled() -> bool:
    return state.is_inference


class _GradMode:
    """A context that can also decorate a function or a generator."""

    mode: bool

    def __new__(cls, mode: Any = None) -> _GradMode:
        # Used as a decorator without brackets.
        return cls()(mode) if callable(mode) else super().__new__(cls)

    def __enter__(self) -> None:
        if state.has_duals and not self.mode:
            refuse("torch.no_grad", DUALS_NEED_GRAPH)
        self.prev = core._has_grad()
        core._set_has_grad(self.mode and not state.is_inference)

    def __exit__(self, *exception: object) -> None:
        core._set_has_grad(self.prev)

    def clone(self) -> _GradMode:
        copy = object.__new__(type(self))
        copy.mode = self.mode
        return copy

    def __call__(self, orig_func: Decorated) -> Decorated:
        def call(*args: Any, **kwargs: Any) -> Any:
            with self.clone():
                return orig_func(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            # The mode holds while the generator runs, and not while its consumer does.
            generator = orig_func(*args, **kwargs)
            resume, value = generator.send, None
            while True:
                try:
                    with self.clone():
                        item = resume(value)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, value = generator.send, (yield item)
                except BaseException as error:
                    resume, value = generator.throw, error

        wrapper: Any = generate if inspect.isgeneratorfunction(orig_func) else call
        return functools.wraps(orig_func)(wrapper)  # type: ignore[return-value]


class no_grad(_GradMode):
    mode = False


class enable_grad(_GradMode):
    mode = True


class set_grad_enabled(_GradMode):
    """Takes effect at once, so that it also works as a plain call."""

    def __init__(self, mode: bool) -> None:
        self.mode, self.prev = bool(mode) and not state.is_inference, core._has_grad()
        core._set_has_grad(self.mode)

    def __enter__(self) -> None:
        core._set_has_grad(self.mode)

    def __call__(self, orig_func: Decorated) -> Decorated:
        core._set_has_grad(self.prev)
        return (enable_grad if self.mode else no_grad)()(orig_func)


class inference_mode(_GradMode):
    def __init__(self, mode: bool = True) -> None:
        self.mode = not mode

    def __enter__(self) -> None:
        self.was_inference, state.is_inference = state.is_inference, not self.mode
        super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        state.is_inference = self.was_inference


class set_multithreading_enabled(ContextDecorator):
    """Paddle runs the backward pass on the calling thread whatever the mode."""

    def __init__(self, mode: bool) -> None:
        self.mode = mode

    def __enter__(self) -> None: ...

    def __exit__(self, *exception: object) -> None: ...
