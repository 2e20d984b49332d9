"""`method.NAME(x, ...)` is `x.NAME(...)`: torch's method on a tensor, and any other object's own."""

from __future__ import annotations

from ._core.method_calls import method_call
from ._core.registry import Operation


def __getattr__(name: str) -> Operation:
    """The names that it adds hide builtins such as `type`, so no other code stands in this file."""
    if name.startswith("__"):
        raise AttributeError(name)
    globals()[name] = call = method_call(name)
    return call
