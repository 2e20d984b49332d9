"""Reading pickles without running code from them."""

from __future__ import annotations

import pickle
import types
from collections import Counter, OrderedDict
from collections.abc import Callable, Mapping
from typing import IO, Any


def _latin1(text: str, encoding: str) -> bytes:
    if encoding not in ("latin1", "latin-1"):
        raise pickle.UnpicklingError(f"unexpected encoding {encoding!r}")
    return text.encode("latin1")


PLAIN_DATA: dict[str, Any] = {
    "_codecs.encode": _latin1,
    "builtins.bytearray": bytearray,
    "builtins.bytes": bytes,
    "builtins.complex": complex,
    "builtins.set": set,
    "collections.Counter": lambda *items: Counter(*items),
    "collections.OrderedDict": OrderedDict,
}


class UnsafeGlobal(pickle.UnpicklingError):
    def __init__(self, name: str) -> None:
        super().__init__(f"it refers to {name}, and loading that could run code")
        self.name = name


def refuse_global(module: str, name: str) -> Any:
    raise UnsafeGlobal(f"{module}.{name}")


class Unpickler(pickle.Unpickler):
    """Takes globals from `known`, and leaves any other to `find_other`."""

    def __init__(
        self,
        file: IO[bytes],
        known: Mapping[str, Any],
        find_other: Callable[[str, str], Any] = refuse_global,
        load_persistent: Callable[[Any], Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(file, **{"encoding": "utf-8", **options})
        self.known, self.find_other, self.load_persistent = known, find_other, load_persistent

    def find_class(self, module: str, name: str) -> Any:
        key = f"{'builtins' if module == '__builtin__' else module}.{name}"
        if key not in self.known:
            return self.find_other(module, name)
        found = self.known[key]
        # A pickle can set attributes on what it is given, so it gets a throwaway in place of a function.
        return (lambda *args: found(*args)) if isinstance(found, types.FunctionType) else found

    def persistent_load(self, pid: Any) -> Any:
        if self.load_persistent is None:
            raise pickle.UnpicklingError("unexpected persistent id")
        return self.load_persistent(pid)


class _Inert:
    """Stands in for any class or function, and does nothing."""

    def __new__(cls, *args: Any, **kwargs: Any) -> _Inert:
        return super().__new__(cls)

    def __call__(self, *args: Any, **kwargs: Any) -> _Inert:
        return self

    __setstate__ = __setitem__ = append = extend = add = __call__


def inert_class() -> type:
    """A new one each time, because a pickle can set attributes on it."""
    return type("Inert", (_Inert,), {})


def skim(file: IO[bytes], known: Mapping[str, Any]) -> tuple[set[str], list[Any]]:
    """The other globals and the persistent ids of a pickle. None of those globals is loaded."""
    names: set[str] = set()
    ids: list[Any] = []

    def note_global(module: str, name: str) -> Any:
        names.add(f"{'builtins' if module == '__builtin__' else module}.{name}")
        return inert_class()

    def note_id(pid: Any) -> Any:
        ids.append(pid)
        return note_global("builtins", "set")

    Unpickler(file, known, note_global, note_id, encoding="latin1").load()
    return names, ids
