"""The truth of a tensor. Paddle tests `x > 0`, and torch `x != 0`.

Any `if x:` may meet a tensor, so this cannot be mended at the call site. Where the two differ, the caller decides.
"""

from __future__ import annotations

import sys
from types import FrameType, FunctionType, ModuleType

import paddle

from .._core.dtypes import Tensor
from .._core.registry import METHODS, RUNTIME


def _is_converted(frame: FrameType | None) -> bool:
    """By the nearest caller that is part of, or has imported from, Paddle or the runtime."""
    while frame:
        values = (*frame.f_globals.values(), *frame.f_locals.values())
        homes = [each.__name__ for each in values if type(each) is ModuleType]
        homes += [each.__module__ for each in values if issubclass(type(each), (type, FunctionType))]
        roots = {str(name).partition(".")[0] for name in (frame.f_globals.get("__name__"), *homes)}
        if roots & {RUNTIME, "paddle"}:
            return RUNTIME in roots
        frame = frame.f_back
    return False


def install_truth() -> None:
    native, is_nonzero = paddle.Tensor.__bool__, METHODS["is_nonzero"]

    def truth(self: Tensor) -> bool:
        try:
            is_positive = native(self)
        except Exception:
            is_positive = None
        if is_positive is None:
            return is_nonzero(self)
        return is_positive or (self.dtype != paddle.bool and is_nonzero(self) and _is_converted(sys._getframe(1)))

    paddle.Tensor.__bool__ = truth
