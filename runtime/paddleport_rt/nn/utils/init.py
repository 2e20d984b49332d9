"""Building a module without paying for its initial values."""

from __future__ import annotations

from typing import Any

from .. import init
from ..modules.module import Module

__all__ = ["skip_init"]


def skip_init(module_cls: Any, *args: Any, **kwargs: Any) -> Any:
    if not issubclass(module_cls, Module):
        raise RuntimeError(f"Expected a Module; got {module_cls}")
    with init._skipped():
        return module_cls(*args, **kwargs)
