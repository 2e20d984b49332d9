"""The generated tables: which names torch has, and which the runtime has. scripts/ writes them."""

from __future__ import annotations

import bisect
import functools
import os
from typing import NamedTuple

GENERATED = os.path.join(os.path.dirname(__file__), "generated")


class Table:
    """Sorted lines of tab-separated fields. They are searched, not parsed, so that loading costs next to nothing."""

    def __init__(self, file_name: str) -> None:
        self._path = os.path.join(GENERATED, file_name)

    @functools.cached_property
    def _lines(self) -> list[str]:
        with open(self._path, encoding="utf-8") as file:
            return sorted(file.read().splitlines())

    def get(self, name: str) -> list[str] | None:
        at = bisect.bisect_left(self._lines, name)
        if at < len(self._lines):
            found, *fields = self._lines[at].split("\t")
            if found == name:
                return fields
        return None

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def names(self) -> list[str]:
        return [line.partition("\t")[0] for line in self._lines]


TORCH_NAMES = Table("torch_names.txt")
SIGNATURES = Table("signatures.txt")
RUNTIME_NAMES = Table("runtime_names.txt")
RUNTIME_METHODS = Table("runtime_methods.txt")
PADDLE_MEMBERS = Table("paddle_members.txt")


class TorchName(NamedTuple):
    # "module", "unlisted" (a module whose members are not in the table), "class", "function", "builtin"
    # (a function written in C), "dtype" or "value".
    category: str
    # Whether `from its_module import *` brings it.
    starred: bool
    # Every name of the same object, the usual one first.
    spellings: tuple[str, ...]


@functools.cache
def torch_name(name: str) -> TorchName | None:
    fields = TORCH_NAMES.get(name)
    if fields is None:
        return None
    category, others = fields[0], fields[1] if len(fields) > 1 else ""
    if others.startswith("="):
        usual = torch_name(others[1:])
        spellings = usual.spellings if usual else (name,)
    else:
        spellings = (name, *others.split())
    return TorchName(category.rstrip("*"), category.endswith("*"), spellings)


def is_runtime_module(path: str) -> bool:
    """Whether an import statement can name it."""
    return RUNTIME_NAMES.get(path) == ["module"]


class MethodSupport(NamedTuple):
    in_paddle: bool
    in_runtime: bool
    # `rt.NAME(x, ...)` is the very function that the method is.
    as_function: bool


@functools.cache
def method_support(name: str) -> MethodSupport:
    fields = RUNTIME_METHODS.get(name) or []
    return MethodSupport("paddle" in fields, "runtime" in fields, "function" in fields)


@functools.cache
def paddle_only_members() -> dict[str, bool]:
    """The members of Paddle's tensor that torch's lacks, and whether each is a property."""
    return {name: PADDLE_MEMBERS.get(name) == ["property"] for name in PADDLE_MEMBERS.names()}
