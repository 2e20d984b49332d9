"""Operators, which have rules of their own for numbers."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from .kernels.creation import full, to_tensor
from .kernels.elementwise import cast, neg, scale
from .missing import stop
from .table import KERNELS, METHODS, Primitive
from .tensor import Tensor

_ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "div": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "elementwise_pow",
    "matmul": "matmul",
}
_COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less_than",
    "le": "less_equal",
    "gt": "greater_than",
    "ge": "greater_equal",
}
_BITWISE = {"and": "and", "or": "or", "xor": "xor", "lshift": "left_shift", "rshift": "right_shift"}
# With a real number, these are one call of `scale`: its factor and bias, by kernel and whether it is reflected.
_SCALINGS: dict[tuple[str, bool], Primitive] = {
    **{("add", reflected): lambda n: (1, n) for reflected in (False, True)},
    **{("multiply", reflected): lambda n: (n, 0) for reflected in (False, True)},
    ("subtract", False): lambda n: (1, -n),
    ("subtract", True): lambda n: (-1, n),
    ("divide", False): lambda n: (np.divide(1.0, n), 0),
}


def _beside_number(kernel: str, x: Tensor, number: Any) -> Tensor:
    kind = x._values.dtype.kind
    if isinstance(number, float) or (kernel == "divide" and _is_whole(number)):
        return cast(x, "float32") if kind in "biu" else x
    return cast(x, "int64") if kind == "b" and type(number) is int else x


def _is_whole(number: Any) -> bool:
    return type(number) is int or isinstance(number, np.integer)


def _operator(kernel: str, reflected: bool = False) -> Primitive:
    def operator(x: Tensor, other: Any) -> Any:
        if kernel == "matmul" and not isinstance(other, (Tensor, np.ndarray)):
            stop("`@` with a number")
        # Paddle gives the number one dimension here, and so the result too.
        sized = kernel == "floor_divide"
        sized |= kernel == "elementwise_pow" and not (reflected or isinstance(other, float) or _is_whole(other))
        if isinstance(other, np.ndarray):
            other = to_tensor(other)
        elif isinstance(other, complex):
            if not x.ndim and kernel in ("divide", "elementwise_pow"):
                stop(f"{kernel} between a 0-d tensor and a complex number")
            other = full([], other, "complex64" if x._values.dtype != np.complex128 else "complex128")
        elif isinstance(other, (numbers.Number, np.bool_)):
            x = _beside_number(kernel, x, other)
            if (isinstance(other, float) or _is_whole(other)) and (kernel, reflected) in _SCALINGS:
                if kernel == "divide" and not other and x._values.dtype.kind == "c":
                    stop("division of complex numbers by 0")
                with np.errstate(all="ignore"):
                    return scale(x, *_SCALINGS[kernel, reflected](float(other)), True)  # type: ignore[arg-type]
            other = full([1] * sized, other, x.dtype)
        elif isinstance(other, (list, tuple)):
            stop("operator between a tensor and a sequence")
        elif other is None and kernel in ("equal", "not_equal"):
            return kernel == "not_equal"
        elif not isinstance(other, Tensor):
            raise ValueError(f"(InvalidArgument) {kernel}(): the operand must be a number or a Tensor")
        return KERNELS[kernel](*((other, x) if reflected else (x, other)))

    return operator


def _bitwise(kernel: str, reflected: bool) -> Primitive:
    def operator(x: Tensor, other: Any) -> Tensor:
        shifts = "shift" in kernel
        if isinstance(other, int) and (reflected or shifts):
            other = to_tensor(other, x.dtype)
        elif isinstance(other, float) if shifts else reflected:
            raise TypeError(f"unsupported operand type for {kernel}: {type(other).__name__}")
        return KERNELS[kernel](*((other, x) if reflected else (x, other)))

    return operator


for _side in ("", "r"):
    METHODS.update({f"__{_side}{name}__": _operator(kernel, bool(_side)) for name, kernel in _ARITHMETIC.items()})
    METHODS.update({f"__{_side}{name}__": _bitwise(f"bitwise_{op}", bool(_side)) for name, op in _BITWISE.items()})
METHODS.update({f"__{name}__": _operator(kernel) for name, kernel in _COMPARISONS.items()})


def _positive(x: Tensor) -> Tensor:
    if x._values.dtype == bool:
        raise TypeError("unary + is not defined for a bool tensor")
    return x


METHODS.update(__neg__=neg, __pos__=_positive, __abs__=KERNELS["abs"], __invert__=KERNELS["bitwise_not"])
