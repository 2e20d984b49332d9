"""Paddle's tensor primitives on NumPy, to stand in for `paddle` inside a process that is being checked.

A call gives Paddle's answer, or Paddle's refusal, or stops the check. This package imports nothing else of the runtime,
which needs a `paddle` before it can load.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

from . import missing
from .modules import Finder, build


def install(on_stop: Callable[[str], object] | None = None) -> None:
    """Make `import paddle` give the engine in this process. `on_stop` is told what it lacks, before that is raised."""
    if "paddle" in sys.modules:
        raise RuntimeError("paddle has been imported already")
    missing.listeners += [on_stop] if on_stop else []
    sys.meta_path.insert(0, Finder(build()))
