"""What code rewritten by Paddle calls for `.shape`, `and`, `or`, `int()` and `float()`, with Python's meaning."""

from __future__ import annotations

import contextlib
import inspect
import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import paddle
from paddle.jit import dy2static
from paddle.jit.dy2static.program_translator import _FUNCTION_CACHE

from .. import _functions as ops
from .entrances import entrance_to
from .roles import PADDLE, Entrance, Function, acting_as, call_as, running_as
from .sizes import OpenNumber, value_needed

Value = paddle.pir.Value
_paddles = dict(vars(dy2static))


@contextlib.contextmanager
def rewritten_afresh() -> Iterator[None]:
    """A rewritten function has a copy of its globals, so one from an earlier trace may be out of date."""
    outer, _FUNCTION_CACHE._converted_static_func_caches = _FUNCTION_CACHE._converted_static_func_caches, {}
    try:
        yield
    finally:
        _FUNCTION_CACHE._converted_static_func_caches = outer


def changed_copies() -> list[str]:
    """The global numbers that rewritten functions have changed in their copies."""
    return [
        f"the global {name}"
        for function, rewritten in _FUNCTION_CACHE._converted_static_func_caches.items()
        for name, number in rewritten.__globals__.items()
        if type(number) in (int, float) and repr(number) != repr(inspect.unwrap(function).__globals__.get(name))
    ]


def _for_values(helper: Function) -> Function:
    """Paddle's helper is entered only for a traced value. For anything else it runs the model's code, as `len` does."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if any(isinstance(each, Value) for each in args):
            return call_as(PADDLE, helper, *args, **kwargs)
        return helper(*args, **kwargs)

    return call


def _to_call(function: Any) -> Any:
    """Paddle answers with the function, with its rewritten form, or with a helper in place of a builtin."""
    if type(getattr(function, "__func__", function)) is Entrance:
        return function
    with acting_as(PADDLE):
        found = _paddles["Call"](function)
    is_helper = inspect.isfunction(found) and found.__module__ == _paddles["Len"].__module__
    return _for_values(found) if is_helper else entrance_to(found)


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
        return _for_values(_paddles["AsDtype"])(value, name)
    number = value if isinstance(value, OpenNumber) else paddle.cast(value, paddle.float64).item()
    return number * 1.0 if name == "float" else math.trunc(number)


HELPERS = {
    "Shape": lambda each: each.shape,
    "And": _short_circuit(keep_if=False),
    "Or": _short_circuit(keep_if=True),
    "AsDtype": _as_python,
    "Call": _to_call,
    "Ld": running_as(PADDLE, _paddles["Ld"]),
    **{name: Entrance(PADDLE, _paddles[name]) for name in ("IfElse", "While")},
    **{name: _for_values(_paddles[name]) for name in ("Assert", "Len", "Not", "create_bool_as_type")},
}
