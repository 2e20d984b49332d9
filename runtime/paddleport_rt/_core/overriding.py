"""Handing a call to a mode or a subclass that overrides it, through `__torch_function__` or `__torch_dispatch__`.

Paddle's kernels accept a subclass and drop it, so each call has to look at its arguments first. That costs time, and
starts only when a program makes its first such tensor or enters a mode.
"""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from .dtypes import Tensor

Function = Callable[..., Any]
Same = TypeVar("Same", bound=Function)

_FRAMEWORKS = ("paddle.", __name__.removesuffix("_core.overriding"))

# Most calls have only these, and so skip the search.
_ORDINARY = frozenset((Tensor, int, float, bool, str, slice, type(None)))

in_use = False
on_first_use: list[Callable[[], None]] = []


class _State(threading.local):
    # While the runtime computes, its inner calls are no concern of the program's.
    suspended = False
    modes: tuple[Any, ...] = ()


state = _State()


def start() -> None:
    global in_use
    in_use = True
    while on_first_use:
        on_first_use.pop()()


@contextlib.contextmanager
def suspended() -> Iterator[None]:
    outer, state.suspended = state.suspended, True
    try:
        yield
    finally:
        state.suspended = outer


def disabled(func: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    """The `__torch_function__` of a class that is to be treated as a plain tensor."""
    with suspended():
        return func(*args, **(kwargs or {}))


def class_overrides(cls: type) -> bool:
    return getattr(cls, "__torch_function__", disabled) is not disabled


def overrides(value: Any) -> bool:
    return getattr(type(value), "__torch_function__", disabled) is not disabled


class Asking:
    """A member that the runtime has put on a class, so that a read asks its override."""


def is_defined_by_program(classes: tuple[type, ...], name: str) -> bool:
    """Whether one of the classes that are neither Paddle's nor the runtime's has this member."""
    return any(
        name in vars(each) and not isinstance(vars(each)[name], Asking)
        for each in classes
        if not f"{each.__module__}.".startswith(_FRAMEWORKS)
    )


def unseen(function: Same) -> Same:
    """For the runtime's own work on tensors, where no program's code runs."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not in_use:
            return function(*args, **kwargs)
        with suspended():
            return function(*args, **kwargs)

    return cast(Same, call)


def _items(args: Any, kwargs: dict[str, Any]) -> list[Any]:
    return [item for each in (*args, *kwargs.values()) for item in (each if type(each) in (list, tuple) else (each,))]


def overriders(args: Any, kwargs: dict[str, Any]) -> list[Any]:
    return one_of_each_class(overrides, args, kwargs)


def one_of_each_class(is_wanted: Callable[[Any], bool], args: Any, kwargs: dict[str, Any]) -> list[Any]:
    """From the left, but a subclass before its base."""
    found: list[Any] = []
    for item in filter(is_wanted, _items(args, kwargs)):
        if type(item) not in map(type, found):
            found.insert(next((at for at, each in enumerate(found) if isinstance(item, type(each))), len(found)), item)
    return found


def first_answer(found: list[Any], func: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    types = tuple(map(type, found))
    for each in found:
        if (result := each.__torch_function__(func, types, args, kwargs)) is not NotImplemented:
            return result
    return NotImplemented


def is_wrapper(value: Any) -> bool:
    """Whether it came from `_make_wrapper_subclass`: it has no values, and its class computes for it."""
    return type(value) is not Tensor and isinstance(value, Tensor) and "_wrapped_device" in vars(value)


def _dispatches(value: Any) -> bool:
    return type(value) is not Tensor and getattr(type(value), "_has_dispatch", False)


def answer(func: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """What a `__torch_function__` makes of the call, or NotImplemented."""
    if state.suspended:
        return NotImplemented
    found = overriders(args, kwargs)
    if modes := state.modes:
        state.modes = modes[:-1]
        try:
            return modes[-1].__torch_function__(func, tuple(map(type, found)), args, kwargs)
        finally:
            state.modes = modes
    if not any(isinstance(each, Tensor) for each in found):
        return NotImplemented
    if (result := first_answer(found, func, args, kwargs)) is NotImplemented and func.__name__[:2] != "__":
        raise TypeError(f"none of {[type(each).__name__ for each in found]} handles {func.__name__}")
    return result


def take_over(func: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """What an override makes of the call, or NotImplemented if the runtime is to compute it."""
    if not state.modes and _ORDINARY.issuperset(map(type, (*args, *kwargs.values()) if kwargs else args)):
        return NotImplemented
    if (result := answer(func, args, kwargs)) is not NotImplemented:
        return result
    wrapper = next(filter(_dispatches, _items(args, kwargs)), None)
    return NotImplemented if wrapper is None else wrapper._dispatch(func, args, kwargs)


@functools.cache
def overridable(function: Function) -> Function:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if in_use and (result := take_over(call, args, kwargs)) is not NotImplemented:
            return result
        return function(*args, **kwargs)

    return call
