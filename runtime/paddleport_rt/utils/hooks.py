"""The handle that every `register_*_hook` returns, and adding a hook to a table."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

__all__ = ["RemovableHandle"]

Hook: TypeAlias = Callable[..., Any]
Hooks: TypeAlias = "OrderedDict[int, Any]"


class RemovableHandle:
    next_id = 0
    hooks_dict_ref: weakref.ref[Any]
    extra_dict_ref: list[weakref.ref[Any]]

    def __init__(self, hooks_dict: Any, *, extra_dict: Any = None) -> None:
        extras = extra_dict if isinstance(extra_dict, list) else [] if extra_dict is None else [extra_dict]
        self.__setstate__((hooks_dict, RemovableHandle.next_id, extras))

    def remove(self) -> None:
        for reference in (self.hooks_dict_ref, *self.extra_dict_ref):
            (reference() or {}).pop(self.id, None)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.hooks_dict_ref(), self.id, [reference() for reference in self.extra_dict_ref]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        tables = [state[0], *(state[2] if len(state) > 2 else ())]
        self.hooks_dict_ref, *self.extra_dict_ref = (weakref.ref(OrderedDict() if t is None else t) for t in tables)
        self.id: int = state[1]
        RemovableHandle.next_id = max(RemovableHandle.next_id, self.id + 1)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def add_hook(hooks: Hooks, hook: Hook, *flags: tuple[Hooks, bool], prepend: bool = False) -> RemovableHandle:
    """Each flag is a table of hook ids, and whether this hook belongs in it."""
    # An unpickled table may hold ids from another process.
    RemovableHandle.next_id = max(RemovableHandle.next_id, max(hooks, default=-1) + 1)
    handle = RemovableHandle(hooks, extra_dict=[table for table, _ in flags])
    hooks[handle.id] = hook
    hooks.move_to_end(handle.id, last=not prepend)
    for table, wanted in flags:
        if wanted:
            table[handle.id] = True
    return handle
