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

from .._core.dtypes import Tensor
from .._core.registry import METHODS, RUNTIME, Operation
from .methods import with_fallback

# Below this many elements a sum's drift is within rounding, and not worth asking who called.
_MANY = 2**16
_PADDLES_KEYWORDS = frozenset({"axis", "name"})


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


def _where_it_differs(name: str, differs: Callable[[Tensor], bool]) -> Operation:
    native, torchs = getattr(paddle.Tensor, name).__wrapped__, METHODS[name]  # with no fallback: this is one

    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        if not (differs(args[0]) and _PADDLES_KEYWORDS.isdisjoint(kwargs) and _is_converted(sys._getframe(1))):
            try:
                return native(*args, **kwargs)
            except Exception:
                pass
        return torchs(*args, **kwargs)

    return method


def _is_long(tensor: Tensor) -> bool:
    return math.prod(tensor.shape) > _MANY and tensor.dtype is paddle.float32


def _moving(name: str) -> Operation:
    """Under `no_grad`, Paddle's copy in another dtype or place still requires a gradient if its source does."""
    usual = getattr(paddle.Tensor, name)

    @functools.wraps(usual)
    def method(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        moved = usual(self, *args, **kwargs)
        if not (moved.stop_gradient or moved is self or paddle.is_grad_enabled()) and _is_converted(sys._getframe(1)):
            moved.stop_gradient = True
        return moved

    return method


def _truth() -> Operation:
    """Paddle tests `x > 0`, and torch `x != 0`."""
    is_nonzero = METHODS["is_nonzero"]
    paddles = with_fallback(paddle.Tensor.__bool__, is_nonzero)

    def truth(self: Tensor) -> bool:
        return paddles(self) or (self.dtype != paddle.bool and is_nonzero(self) and _is_converted(sys._getframe(1)))

    return truth


def install_by_caller() -> None:
    paddle.Tensor.__bool__ = _truth()
    paddle.Tensor.sum, paddle.Tensor.mean = (_where_it_differs(name, _is_long) for name in ("sum", "mean"))
    paddle.Tensor.to, paddle.Tensor.cpu, paddle.Tensor.cuda = map(_moving, ("to", "cpu", "cuda"))
    paddle.Tensor.tolist = _where_it_differs("tolist", lambda tensor: tensor.dtype is paddle.bfloat16)
