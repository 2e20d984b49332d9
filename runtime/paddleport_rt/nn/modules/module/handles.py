"""Adding a hook to a table, and taking it out again."""

from __future__ import annotations

import itertools
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

Hook: TypeAlias = Callable[..., Any]
Hooks: TypeAlias = "OrderedDict[int, Any]"

_ids = itertools.count()


class RemovableHandle:
    def __init__(self, hooks_dict: Any, *, extra_dict: Any = None) -> None:
        extras = [] if extra_dict is None else extra_dict if isinstance(extra_dict, list) else [extra_dict]
        self._tables = [hooks_dict, *extras]
        # An unpickled table may hold ids from another process.
        self.id = next(candidate for candidate in _ids if candidate not in hooks_dict)

    def remove(self) -> None:
        for table in self._tables:
            table.pop(self.id, None)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def add_hook(hooks: Hooks, hook: Hook, *flags: tuple[Hooks, bool], prepend: bool = False) -> RemovableHandle:
    """Each flag is a table of hook ids, and whether this hook belongs in it."""
    handle = RemovableHandle(hooks, extra_dict=[table for table, _ in flags])
    hooks[handle.id] = hook
    hooks.move_to_end(handle.id, last=not prepend)
    for table, wanted in flags:
        if wanted:
            table[handle.id] = True
    return handle
