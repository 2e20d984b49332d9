"""Adding a hook to a table."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

from ....utils.hooks import RemovableHandle as RemovableHandle

Hook: TypeAlias = Callable[..., Any]
Hooks: TypeAlias = "OrderedDict[int, Any]"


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
