"""Differences that only the values show, in calls too common to rewrite, such as `if x:` and `x.mean()`.

Where one arises, converted code gets torch's answer, and any other caller Paddle's.
"""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable
from types import FrameType, FunctionType, ModuleType
from typing import Any

import paddle

from .._core import higher_order
from .._core.dtypes import Tensor
from .._core.registry import METHODS, RUNTIME, Operation
from .._ops.elementwise.complex_numbers import may_spoil_slope
from .._root import rt
from .methods import with_fallback

# Below this many elements a sum's drift is within rounding, and not worth asking who called.
_MANY = 2**16


def is_converted(frame: FrameType | None) -> bool:
    """By the nearest caller that is part of, or has imported from, Paddle or the runtime."""
    while frame:
        if frame.f_globals.get("rt") is rt:
            return True
        values = (*frame.f_globals.values(), *frame.f_locals.values())
        homes = [each.__name__ for each in values if type(each) is ModuleType]
        homes += [each.__module__ for each in values if issubclass(type(each), (type, FunctionType))]
        roots = {str(name).partition(".")[0] for name in (frame.f_globals.get("__name__"), *homes)}
        if roots & {RUNTIME, "paddle"}:
            return RUNTIME in roots
        frame = frame.f_back
    return False


def is_users(frame: FrameType | None) -> bool:
    """Converted code, and not the runtime's own operations, which are written for Paddle's operators."""
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame is not None and not _is_framework(frame.f_globals.get("__package__")) and is_converted(frame)


@functools.cache
def _is_framework(package: str | None) -> bool:
    return f"{package}.".startswith((f"{RUNTIME}.", "paddle."))


def _where_it_differs(name: str, differs: Callable[[Tensor], bool]) -> Operation:
    native, torchs = getattr(paddle.Tensor, name).__wrapped__, METHODS[name.strip("_")]  # with no fallback: this is one

    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        if not (differs(args[0]) and "name" not in kwargs and is_converted(sys._getframe(1))):
            try:
                return native(*args, **kwargs)
            except Exception:
                pass
        return torchs(*args, **kwargs)

    return method


def _is_long(tensor: Tensor) -> bool:
    return math.prod(tensor.shape) > _MANY and tensor.dtype is paddle.float32


def _lacks_gradient_kernel(tensor: Tensor) -> bool:
    """On a CPU, Paddle accepts the call in half precision and fails in the backward pass."""
    return not tensor.stop_gradient and tensor.itemsize == 2


def _truth() -> Operation:
    """Paddle tests `x > 0`, and torch `x != 0`."""
    is_nonzero = METHODS["is_nonzero"]
    paddles = with_fallback(paddle.Tensor.__bool__, is_nonzero)

    def truth(self: Tensor) -> bool:
        return paddles(self) or (self.dtype is not paddle.bool and is_nonzero(self) and is_converted(sys._getframe(1)))

    return truth


_DIFFERS: dict[str, Callable[[Tensor], bool]] = {
    "sum": _is_long,
    "mean": _is_long,
    "tolist": lambda tensor: tensor.dtype is paddle.bfloat16,
    "__abs__": may_spoil_slope,
    "log": _lacks_gradient_kernel,
    "repeat": _lacks_gradient_kernel,
    **dict.fromkeys(("square", "amax", "amin"), higher_order.may_need),
}


def install_by_caller() -> None:
    paddle.Tensor.__bool__ = _truth()
    for name, differs in _DIFFERS.items():
        setattr(paddle.Tensor, name, _where_it_differs(name, differs))
