"""Showing an override the reads of `shape`, `dtype`, `len()` and the like.

They are too frequent to check on every tensor. So the checks stand only on a class that overrides, and on Paddle's
tensor only while a mode is active.
"""

from __future__ import annotations

import functools
import inspect
import threading
from typing import Any

from .._core import overriding
from .._core.dtypes import Tensor
from .._core.readers import FACTS, reader
from .._core.registry import Operation
from .._ops import queries


class _Method(overriding.Asking):
    def __init__(self, name: str, func: Operation) -> None:
        self.own, self.func = inspect.getattr_static(Tensor, name), func

    def __get__(self, tensor: Any, owner: type | None = None) -> Any:
        return self.own if tensor is None else functools.partial(self._call, tensor)

    def _call(self, tensor: Any) -> Any:
        result = overriding.answer(self.func, (tensor,), {})
        return self.own(tensor) if result is NotImplemented else result


class _Count(int):
    """To Paddle `x.size` is the number of elements, and to torch a method."""

    tensor: Tensor

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return queries.size(self.tensor, *args, **kwargs)


class _Size(overriding.Asking):
    def __init__(self) -> None:
        self.own = inspect.getattr_static(Tensor, "size")

    def __get__(self, tensor: Any, owner: type | None = None) -> Any:
        if tensor is None:
            return self.own
        with overriding.suspended():
            count = _Count(self.own.__get__(tensor))
        count.tensor = tensor
        return count


@functools.cache
def _members() -> dict[str, Any]:
    Tensor.__len__.__name__ = "__len__"  # Paddle has another name for it
    methods = {"dim": queries.dim, "ndimension": queries.dim, "__len__": Tensor.__len__}
    return (
        {name: reader(name) for name in FACTS}
        | {name: _Method(name, func) for name, func in methods.items()}
        | {"size": _Size()}
    )


def show_reads_of(cls: type) -> None:
    if "_shows_reads" not in vars(cls):
        cls._shows_reads = True  # type: ignore[attr-defined]
        if overriding.is_defined_by_program(cls.__mro__, "__torch_function__") and overriding.class_overrides(cls):
            for name, member in _members().items():
                if not overriding.is_defined_by_program(cls.__mro__, name):
                    setattr(cls, name, member)


_modes = 0  # that are active, in any thread
_counting = threading.Lock()


def count_modes(change: int) -> None:
    global _modes
    with _counting:
        _modes += change
        for name, member in _members().items():
            setattr(Tensor, name, member if _modes else member.own)
