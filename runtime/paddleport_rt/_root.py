"""The runtime's top-level package, through which lazily loaded modules call operations by their torch names."""

import importlib
from typing import Any

rt: Any = importlib.import_module(".", __package__)
