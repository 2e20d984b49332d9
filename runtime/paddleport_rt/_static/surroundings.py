"""What traced code can read besides its arguments: globals, closures, and the attributes of classes and other objects.

A program holds their values as constants, so it is good only while they stay the same. They are found by following
the names that the code spells.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle.jit.dy2static.program_translator import StaticFunction

from .._core.registry import RUNTIME
from ..nn.modules.module.layer import LAZY_FIELDS
from .state import MISSING, is_same

_LIBRARIES = {"paddle", "numpy", "einops", *sys.stdlib_module_names} - {"__main__"}
_WITHOUT_PARTS = (int, float, str, bytes, type(None), paddle.Tensor, paddle.pir.Value)
_MAKING = ("__new__", "__init__", "__post_init__", "__init_subclass__", "__setstate__")
# For each thing that only passes a call on, the attributes that hold what it calls.
_PASSING_ON = {
    MethodType: ("__func__", "__self__"),
    functools.partial: ("func", "args", "keywords"),
    functools.cached_property: ("func",),
    property: ("fget",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    StaticFunction: ("dygraph_function",),
}


class Slot(NamedTuple):
    name: str
    read: Callable[[], Any]


def _is_programs(module: Any) -> bool:
    return str(module).partition(".")[0] not in _LIBRARIES and not f"{module}.".startswith(f"{RUNTIME}.")


def _names_in(code: CodeType) -> Iterator[str]:
    """A string may be the name of an attribute, as in `getattr(config, "scale")`."""
    yield from code.co_names
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from _names_in(constant)
        elif type(constant) is str:
            yield constant


def _contents(cell: Any) -> Any:
    with contextlib.suppress(ValueError):
        return cell.cell_contents
    return MISSING


def _numbers_in(value: Any) -> list[str]:
    if type(value) is tuple:
        return [number for item in value for number in _numbers_in(item)]
    return [repr(value)] if type(value) in (int, float, bytes) else []


class Surroundings:
    def __init__(self, *roots: Any) -> None:
        self._slots: list[Slot] = []
        self.layers: list[Any] = []
        # The dicts and keys that hold a function.
        self.functions: list[tuple[dict[Any, Any], Any]] = []
        self._names, self._waiting = {"forward", "__wrapped__"}, [("model", root) for root in roots]
        self._seen: dict[int, Any] = {}
        self._followed: set[tuple[int, Any]] = set()
        self._tables: list[tuple[str, Any, Mapping[str, Any]]] = []
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            for name, owner, table in self._tables:
                for key in [key for key in table if self._may_be_read(owner, key)]:
                    self._follow(f"{name}.{key}", owner, table, key)
        self._values = [read() for _, read in self._slots]

    def _may_be_read(self, owner: Any, key: Any) -> bool:
        is_special = isinstance(owner, type) and str(key).startswith("__") and callable(vars(owner)[key])
        return key not in _MAKING if is_special else key in self._names

    def _follow(self, name: str, owner: Any, table: Any, key: Any) -> None:
        if (id(owner), key) not in self._followed:
            self._followed.add((id(owner), key))
            self._slots.append(Slot(name, functools.partial(table.get, key, MISSING)))
            self._entry(name, table, key)

    def _entry(self, name: str, table: Any, key: Any) -> None:
        self._waiting.append((name, value := table.get(key)))
        if type(value) is FunctionType and type(table) is dict:
            self.functions.append((table, key))

    def _visit(self, name: str, value: Any) -> None:
        if id(value) in self._seen or issubclass(type(value), _WITHOUT_PARTS):
            return
        self._seen[id(value)] = value
        if type(value) is FunctionType:
            self._visit_function(value)
        elif passing := next((names for kind, names in _PASSING_ON.items() if isinstance(value, kind)), None):
            self._waiting += [(name, getattr(value, each)) for each in passing]
        elif isinstance(value, paddle.nn.Layer):  # a `Snapshot` watches its attributes
            self.layers.append(value)
            self._waiting.append((name, type(value)))
            for key in [key for key in vars(value) if key not in LAZY_FIELDS]:
                self._entry(f"{type(value).__name__}.{key}", vars(value), key)
        elif isinstance(value, (type, ModuleType)):
            self._visit_namespace(value)
        else:
            self._visit_object(name, value)

    def _visit_function(self, function: FunctionType) -> None:
        self._waiting.append((function.__name__, getattr(function, "__wrapped__", None)))
        if not _is_programs(function.__globals__.get("__name__")):
            return
        names = set(_names_in(function.__code__))
        self._names |= names
        for key in names & function.__globals__.keys():
            self._follow(f"the global {key}", function.__globals__, function.__globals__, key)
        for key, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            self._slots.append(Slot(f"the variable {key}", functools.partial(_contents, cell)))
            self._waiting.append((key, _contents(cell)))
        self._waiting += [("a default", function.__defaults__), ("a default", function.__kwdefaults__)]
        self._tables.append((function.__name__, function, vars(function)))

    def _visit_namespace(self, namespace: Any) -> None:
        if namespace is os:
            self._slots.append(Slot("os.environ", lambda: tuple(map(os.environ.get, self._names & os.environ.keys()))))
        for each in namespace.__mro__ if isinstance(namespace, type) else (namespace,):
            if _is_programs(each.__module__ if isinstance(each, type) else each.__name__):
                self._tables.append((each.__name__, each, vars(each)))

    def _visit_object(self, name: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            self._slots.append(Slot(name, value.tobytes))
        elif issubclass(type(value), dict):
            self._slots.append(Slot(name, lambda: tuple(dict.items(value))))
            self._waiting += [(f"{name}[{key!r}]", item) for key, item in dict.items(value)]
        elif issubclass(type(value), (list, tuple, set, deque)):
            self._slots.append(Slot(name, lambda: tuple(value)))
            self._waiting += [(name, item) for item in value]
        self._waiting.append((name, type(value)))
        with contextlib.suppress(AttributeError):
            self._tables.append((name, value, object.__getattribute__(value, "__dict__")))
        for key in getattr(type(value), "__slots__", ()) if _is_programs(type(value).__module__) else ():
            self._slots.append(Slot(f"{name}.{key}", functools.partial(getattr, value, key, MISSING)))
            self._waiting.append((f"{name}.{key}", getattr(value, key, None)))

    def _changes(self) -> Iterator[tuple[str, Any, Any]]:
        for (name, read), old in zip(self._slots, self._values):
            if (new := read()) is not old and not is_same(old, new):
                yield name, old, new

    def have_changed(self) -> bool:
        return any(self._changes())

    def have_grown_into(self, later: Surroundings) -> bool:
        return len(later._slots) != len(self._slots)

    def changed_numbers(self) -> list[str]:
        """The names under which a number has changed."""
        return [name for name, old, new in self._changes() if _numbers_in(old) != _numbers_in(new)]
