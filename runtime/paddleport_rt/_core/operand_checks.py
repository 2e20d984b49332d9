"""The operands that torch refuses: a number in place of a tensor, and an `out=` of another dtype."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable
from typing import Any

_POLYNOMIALS = [
    *(f"{shifted}chebyshev_polynomial_{kind}" for shifted in ("", "shifted_") for kind in "tuvw"),
    *("hermite_polynomial_h", "hermite_polynomial_he", "laguerre_polynomial_l", "legendre_polynomial_p"),
]
_NEITHER = """atan2 complex fmax fmin gcd heaviside hypot igamma igammac isclose lcm ldexp logaddexp logaddexp2
    logical_and logical_or logical_xor maximum minimum nextafter polar"""
_ONLY_SECOND = "clamp_max clamp_min copysign eq ne lt le gt ge fmod max min"
_EITHER = """bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift float_power pow remainder
    xlog1py xlogy zeta"""

# From whether each of its two operands is a number, whether a function refuses them.
REFUSES_NUMBERS: dict[str, Callable[[bool, bool], bool]] = {
    **dict.fromkeys(_NEITHER.split(), lambda first, second: first or second),
    **dict.fromkeys(_ONLY_SECOND.split(), lambda first, second: first),
    **dict.fromkeys((*_EITHER.split(), *_POLYNOMIALS), lambda first, second: first and second),
}
_NUMBERS = frozenset({bool, int, float, complex})

# These cast no result, and like pointwise functions they refuse an `out=` with repeated elements.
EXACT_OUT = frozenset(
    {"aminmax", "bmm", "complex", "gather", "index_select", "masked_select", "mm", "multinomial", "polar", "take"}
)
DISTINCT_OUT = EXACT_OUT | {"bernoulli", "cat"}


def refusing_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    refuses, name = REFUSES_NUMBERS[function.__name__], function.__name__

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        operands = (*args, *(kwargs[key] for key in ("input", "other") if key in kwargs)) if kwargs else args
        if len(operands) > 1 and refuses(_is_number(operands[0]), _is_number(operands[1])):
            raise TypeError(f"{name}() needs a tensor where it was given a number")
        return function(*args, **kwargs)

    return call


def _is_number(value: Any) -> bool:
    return type(value) in _NUMBERS or (type(value).__module__ == "numpy" and isinstance(value, numbers.Number))


def check_out_dtype(name: str, out: Any, result: Any) -> None:
    for target, value in zip(out, result) if isinstance(result, tuple) else [(out, result)]:
        if target.dtype != value.dtype:
            raise RuntimeError(f"{name} gives {value.dtype}, and cannot write that to an out= of {target.dtype}")
