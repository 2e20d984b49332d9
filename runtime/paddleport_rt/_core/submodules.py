"""Loading a package's submodules on first use, as in `torch.utils.data`."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable
from types import ModuleType
from typing import Any


def lazy_submodules(package: str) -> Callable[[str], Any]:
    """The `__getattr__` of that package."""

    def load(name: str) -> ModuleType:
        if not (name.isidentifier() and importlib.util.find_spec(f"{package}.{name}")):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{name}")

    return load
