"""What the converted side can import: never torch, and as `paddle` either Paddle or the NumPy engine."""

from __future__ import annotations

import importlib.util
import os
import sys
from types import ModuleType
from typing import Any

NUMPY_ENGINE = "the NumPy engine"


class _WithoutTorch:
    """A finder that acts as if torch were not installed."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return None if name in ("torch", "torchvision") else self._finder.find_spec(name, path, target)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)


def hide_torch() -> None:
    sys.meta_path[:] = [_WithoutTorch(each) if hasattr(each, "find_spec") else each for each in sys.meta_path]


def is_paddle_installed() -> bool:
    spec = importlib.util.find_spec("paddle")
    return bool(spec and spec.origin)  # a mere folder of that name has none


def load_numpy_engine(folder: str) -> ModuleType:
    """Loaded by its path: the runtime around it cannot be imported until there is a `paddle`."""
    spec = importlib.util.spec_from_file_location("paddleport_engine", os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    engine = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(engine)
    return engine
