"""The place in autograd of what Paddle's own methods copy or cast."""

from __future__ import annotations

import functools
import sys
from typing import Any

import paddle

from .._core import lasting
from .._core.dtypes import Tensor
from .._core.registry import Operation
from .by_caller import is_converted

_COPIES = ("to", "float", "double", "half", "bfloat16", "type", "type_as", "cpu", "cuda", "clone", "repeat")


def _copying(usual: Operation) -> Operation:
    @functools.wraps(usual)
    def method(*args: Any, **kwargs: Any) -> Any:
        source, copy = args[0], usual(*args, **kwargs)
        if source.stop_gradient or copy is source or type(copy) is not Tensor or copy.stop_gradient:
            return copy
        if not paddle.is_grad_enabled() and is_converted(sys._getframe(1)):
            copy.stop_gradient = True  # Paddle's `to` passes on the source's flag whatever the mode
        return lasting.note(copy, source)

    return method


def install_copies() -> None:
    for name in _COPIES:
        setattr(Tensor, name, _copying(getattr(Tensor, name)))
