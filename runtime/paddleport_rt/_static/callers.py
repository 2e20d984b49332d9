"""Who is using a traced value. Paddle's own code must find it as Paddle made it."""

from __future__ import annotations

import functools
import os
import sys

import paddle

# einops has its own way with sizes that are not ints.
PADDLE, OPERATION, EINOPS, MODEL = "paddle", "operation", "einops", "model"

_PADDLE = os.path.dirname(paddle.__file__) + os.sep
_RUNTIME = os.path.dirname(os.path.dirname(__file__)) + os.sep
_RUNTIMES_MODELS = os.path.join(_RUNTIME, "vision", "models")


@functools.cache
def _kind(file: str) -> str:
    if file.startswith(_PADDLE):
        return PADDLE
    if os.path.basename(os.path.dirname(file)) == "einops":
        return EINOPS
    return OPERATION if file.startswith(_RUNTIME) and not file.startswith(_RUNTIMES_MODELS) else MODEL


def caller() -> str:
    """The kind of code that called the function that asks."""
    return _kind(sys._getframe(2).f_code.co_filename)
