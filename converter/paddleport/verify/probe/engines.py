"""Choosing what `import paddle` gives in this process."""

from __future__ import annotations

import importlib.util
import os
import sys
from types import ModuleType

NUMPY_ENGINE = "the NumPy engine"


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
