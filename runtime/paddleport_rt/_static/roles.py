"""Which kind of code is running during a trace. Each kind needs its own view of a traced value.

The model's code runs unless an entrance says otherwise. `entrances.py` lists the entrances.
"""

from __future__ import annotations

import contextlib
import enum
import functools
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

from .._core import tracing

Function = Callable[..., Any]


class Role(enum.Enum):
    MODEL = "sees eager tensors and ints, as far as that is possible"
    OPERATION = "sees traced values and open sizes, and leaves checks on those sizes to the kernels"
    EINOPS = "sees open sizes as the model does, but not as ints: it has its own way with other sizes"
    PADDLE = "sees each value as Paddle made it, with -1 for an open size"


MODEL, OPERATION, EINOPS, PADDLE = Role
_current = MODEL


def role() -> Role:
    return _current


@contextlib.contextmanager
def acting_as(new: Role) -> Iterator[None]:
    global _current
    outer, _current = _current, new
    try:
        yield
    finally:
        _current = outer


def running_as(new: Role, function: Function) -> Function:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with acting_as(new):
            return function(*args, **kwargs)

    return call


def _handed_over(argument: Any) -> Any:
    is_function = type(argument) in (FunctionType, MethodType, functools.partial)
    return running_as(_current, argument) if is_function else argument


def call_as(new: Role, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """A function among the arguments, such as the branch of a `cond`, keeps the role of the code that passes it."""
    if new is not _current:
        args, kwargs = tuple(map(_handed_over, args)), {name: _handed_over(each) for name, each in kwargs.items()}
    with acting_as(new):
        return function(*args, **kwargs)


class Entrance:
    """Stands for a function, and equals it, so that a table of functions still finds it."""

    __wrapped__: Function

    def __init__(self, new: Role, function: Function) -> None:
        functools.update_wrapper(self, function)
        self._role = new

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if tracing.current is None:  # a module that was imported during a trace has kept it
            return self.__wrapped__(*args, **kwargs)
        return call_as(self._role, self.__wrapped__, *args, **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __eq__(self, other: object) -> bool:
        return other == self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


def told_role(member: Function) -> Function:
    """A member that differs by role. It gets the role of its user first, and runs as an operation itself."""

    def call(*args: Any, **kwargs: Any) -> Any:
        who = _current
        with acting_as(OPERATION):
            return member(who, *args, **kwargs)

    return call
