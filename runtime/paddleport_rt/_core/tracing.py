"""How `paddle.jit.to_static` treats the runtime."""

from __future__ import annotations

import os
from types import ModuleType

import paddle
from paddle.base.dygraph.base import _convert_into_variable
from paddle.jit.dy2static.parameter_recorder import _global_inplace_map

from .dtypes import Tensor


def exempt_from_rewriting(package_file: str) -> None:
    """Have the runtime traced as written, like Paddle's own functions: rewritten, its checks on shapes would fail."""
    # Paddle exempts everything under a package's folder, but would first load all of the real package's members.
    stand_in = ModuleType(__name__)
    stand_in.__file__ = package_file
    paddle.jit.ignore_module([stand_in])
    # Without full_graph, a runtime function that cannot be traced whole runs eagerly, and is not split up.
    paddle.framework.core.eval_frame_skip_file_prefix((os.path.dirname(package_file) + os.sep,))


def read_traced(tensor: Tensor | None) -> Tensor:
    """The traced value that stands for a module's tensor now, after any writes to it."""
    value = _convert_into_variable(tensor)
    if not isinstance(value, paddle.pir.Value):
        return value
    written = _global_inplace_map.get(paddle.static.default_main_program(), value)
    return value if written is None else written


def write_traced(target: Tensor, value: Tensor) -> Tensor:
    """A traced value cannot change, so later reads of the target are redirected to a new one."""
    written = paddle.assign(value, target) if target.persistable else paddle.assign(value)
    written.persistable = target.persistable
    _global_inplace_map.add(paddle.static.default_main_program(), target, written)
    return written
