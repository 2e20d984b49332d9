"""How `paddle.jit.to_static` treats the runtime."""

from __future__ import annotations

from types import ModuleType

import paddle


def exempt_from_rewriting(package_file: str) -> None:
    """Have the runtime traced as written, like Paddle's own functions: rewritten, its checks on shapes would fail."""
    # Paddle exempts everything under a package's folder, but would first load all of the real package's members.
    stand_in = ModuleType(__name__)
    stand_in.__file__ = package_file
    paddle.jit.ignore_module([stand_in])
