"""Loading a package's submodules: all at once, or each on first use, as in `torch.utils.data`."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import pkgutil
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import refuse_name


@functools.cache
def _torch_names() -> frozenset[str]:
    """scripts/index_torch.py writes the file: one of torch's packages on each line, and then its members."""
    lines = map(str.split, Path(__file__).with_name("torch_names.txt").read_text("utf-8").splitlines())
    return frozenset(f"{package}.{member}" for package, *members in lines for member in members)


def import_all(package: ModuleType) -> None:
    """Import each module of a package of operations, which registers them."""
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


def lazy_submodules(package: str) -> Callable[[str], Any]:
    """The `__getattr__` of that package."""

    def load(name: str) -> ModuleType:
        if not (name.isidentifier() and importlib.util.find_spec(f"{package}.{name}")):
            if (in_torch := f"torch.{package.partition('.')[2]}.{name}".replace("..", ".")) in _torch_names():
                refuse_name(in_torch)
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{name}")

    return load
