"""How `paddle.jit.to_static` treats the runtime."""

from __future__ import annotations

import os
from types import ModuleType
from typing import Any

import paddle
from paddle.base.dygraph.base import _convert_into_variable

from .dtypes import Tensor
from .errors import refuse

# The trace of converted code that is under way, from `_static`.
current: Any = None


def exempt_from_rewriting(package_file: str) -> None:
    """Have the runtime traced as written, like Paddle's own functions: rewritten, its checks on shapes would fail."""
    # Paddle exempts everything under a package's folder, but would first load all of the real package's members.
    stand_in = ModuleType(__name__)
    stand_in.__file__ = package_file
    paddle.jit.ignore_module([stand_in])
    # Without full_graph, a runtime function that cannot be traced whole runs eagerly, and is not split up.
    paddle.framework.core.eval_frame_skip_file_prefix((os.path.dirname(package_file) + os.sep,))


def read_traced(tensor: Tensor | None) -> Tensor:
    """The traced value that stands for an eager tensor."""
    return _convert_into_variable(tensor)


def traced_views() -> Any:
    if current is None:
        refuse("paddle.static", "writes in place are followed only where to_static is given converted code")
    return current.views
