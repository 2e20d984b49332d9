"""What code rewritten by Paddle calls for `.shape`, `and`, `or`, `int()` and `float()`, with Python's meaning."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any

import paddle
from paddle.jit import dy2static

from .. import _functions as ops
from .sizes import OpenNumber, value_needed

Value = paddle.pir.Value
_paddles_cast = dy2static.AsDtype


def _short_circuit(keep_if: bool) -> Callable[..., Any]:
    """`and` and `or` with Python's results. Paddle's versions return a bool, where `size or 5` should be a number."""

    def combine(first: Callable[[], Any], second: Callable[[], Any]) -> Any:
        if not isinstance(left := first(), Value):
            return left if bool(left) == keep_if else second()
        if not isinstance(right := second(), (Value, numbers.Real)):
            value_needed()
        left, right = (Value(each) if isinstance(each, Value) else each for each in (left, right))
        return ops.where(paddle.cast(left, paddle.bool), *((left, right) if keep_if else (right, left)))

    return combine


def _as_python(value: Any, name: str) -> Any:
    """`int()` and `float()` as in Python. Paddle's versions give 32 bits, and let the gradient through."""
    if not isinstance(value, Value) or name not in ("int", "float"):
        return _paddles_cast(value, name)
    number = value if isinstance(value, OpenNumber) else paddle.cast(value, paddle.float64).item()
    return number * 1.0 if name == "float" else math.trunc(number)


HELPERS = {
    "Shape": lambda each: each.shape,
    "And": _short_circuit(keep_if=False),
    "Or": _short_circuit(keep_if=True),
    "AsDtype": _as_python,
}
