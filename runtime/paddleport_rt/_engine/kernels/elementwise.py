"""Arithmetic, comparisons and functions of one element."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..dtypes import (
    ALL,
    BOOL,
    COMPLEXES,
    FLOATS,
    HALF,
    INT16,
    INTS,
    NUMBERS,
    REALS,
    SMALL_INTS,
    UINT8,
    Array,
    converted,
    promoted,
    to_numpy,
)
from ..missing import stop
from ..table import KERNELS, Primitive, check, kernel, public, require, view_kernel
from ..tensor import Tensor

_WHOLE, _NONE = SMALL_INTS | INTS, frozenset[str]()
_INEXACT = FLOATS | COMPLEXES


def _from_math(function: Primitive) -> Primitive:
    def one(value: float) -> float:
        try:
            return function(value)
        except (ValueError, OverflowError):
            return math.inf

    return lambda x: np.vectorize(one, otypes=[x.dtype])(x)


erf = _from_math(math.erf)


def _sign(x: Array) -> Array:
    return np.where(x == 0, x, x / np.abs(x)) if x.dtype.kind == "c" else np.sign(x)


def _exp(x: Array) -> Array:
    return np.exp(x.astype(np.complex64)).astype(x.dtype) if x.dtype.kind == "c" else np.exp(x)


# Name: the function, the dtypes that have a kernel, and those that become float32 first.
_UNARY: dict[str, tuple[Primitive, frozenset[str], frozenset[str]]] = {
    **{
        name: (getattr(np, name), _INEXACT, _WHOLE)
        for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "sqrt", "reciprocal"]
    },
    **{
        f"a{name}": (getattr(np, f"arc{name}"), _INEXACT, _WHOLE)
        for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
    },
    **{name: (getattr(np, name), _INEXACT | HALF, INTS) for name in ["expm1", "log", "log2", "log10", "log1p"]},
    **{name: (getattr(np, name), NUMBERS, _NONE) for name in ("abs", "conj", "square")},
    "exp": (_exp, _INEXACT | HALF, INTS),
    "sigmoid": (lambda x: 1 / (1 + np.exp(-x)), _INEXACT, _WHOLE),
    "rsqrt": (lambda x: 1 / np.sqrt(x), FLOATS, _WHOLE),
    "erf": (erf, FLOATS | HALF, _WHOLE),
    "lgamma": (_from_math(math.lgamma), FLOATS, _WHOLE),
    "floor": (lambda x: np.floor(x) if x.dtype.kind == "f" else x, REALS | SMALL_INTS | HALF, _NONE),
    "ceil": (lambda x: np.ceil(x) if x.dtype.kind == "f" else x, REALS | SMALL_INTS | HALF, _NONE),
    "trunc": (lambda x: np.trunc(x) if x.dtype.kind == "f" else x, REALS, _NONE),
    "sign": (_sign, NUMBERS | SMALL_INTS, _NONE),
    "angle": (lambda x: np.angle(x) if x.dtype.kind == "c" else np.angle(x + 0.0), _INEXACT, _NONE),
    "isnan": (np.isnan, NUMBERS | HALF, _NONE),
    "isfinite": (np.isfinite, NUMBERS | HALF, _NONE),
    "isinf": (np.isinf, ALL - BOOL, _NONE),
    "logical_not": (np.logical_not, ALL - UINT8 - HALF, _NONE),
    "bitwise_not": (np.invert, BOOL | _WHOLE, _NONE),
}


def _unary(function: Primitive) -> Primitive:
    # NumPy 1 widens a 0-d array that meets a Python number.
    return lambda x: function(np.atleast_1d(x)).reshape(x.shape)


for _name, (_function, _dtypes, _floats) in _UNARY.items():
    public(_name, input="x")(kernel(_dtypes, _name, floats=_floats)(_unary(_function)))


def _equal(x: Array, y: Array) -> Array:
    if x.dtype.kind not in "fc":
        return x == y
    return (x == y) | ((np.abs((x - y).real) < np.float64(1e-15)) & (np.abs((x - y).imag) < np.float64(1e-15)))


def _divide(x: Array, y: Array) -> Array:
    if x.dtype.kind == "b":
        check(np.broadcast_arrays(x, y)[1].all(), "Integer division by zero encountered in divide.")
        return x & y
    if x.dtype.kind == "c":
        return np.where(y == 0, x.dtype.type(complex(math.nan, math.nan)), x / y)
    return x.astype(np.float32) / y.astype(np.float32) if x.dtype.kind in "iu" else x / y


def _by_nonzero(function: Primitive) -> Primitive:
    def divide(x: Array, y: Array) -> Array:
        if x.dtype.kind == "c":
            stop("remainder of complex numbers")
        check(x.dtype.kind == "f" or np.broadcast_arrays(x, y)[1].all(), "Integer division by zero encountered.")
        return function(x, y)

    return divide


def _power(x: Array, y: Array) -> Array:
    if x.dtype.kind == "i" and (y < 0).any():
        stop("negative power of integers")
    return np.power(x, y if x.dtype.kind != "f" else np.broadcast_to(y, np.broadcast_shapes(x.shape, y.shape)).copy())


def _on_reals(function: Primitive) -> Primitive:
    return lambda x, y: stop("order of complex numbers") if x.dtype.kind == "c" else function(x, y)


# How a 0-d operand of another dtype is taken: as any tensor, promoted, or yielding to its own category.
_STRICT: dict[str, bool] = {}
_LOOSE, _WEAK = {"zero_dim": True}, {"zero_dim": True, "weak": True}

# Name: the function, the dtypes that have a kernel, and its promotion.
_BINARY: dict[str, tuple[Primitive, frozenset[str], dict[str, bool]]] = {
    "add": (np.add, ALL - HALF, _WEAK),
    "subtract": (np.subtract, NUMBERS | INT16, _WEAK),
    "multiply": (np.multiply, NUMBERS | BOOL, _WEAK),
    "divide": (_divide, ALL - HALF, _WEAK),
    "floor_divide": (_by_nonzero(np.floor_divide), REALS | SMALL_INTS | HALF, _LOOSE),
    "remainder": (_by_nonzero(np.remainder), NUMBERS, _WEAK),
    "elementwise_pow": (_power, NUMBERS, _WEAK),
    "maximum": (np.maximum, REALS, _STRICT),
    "minimum": (np.minimum, REALS, _STRICT),
    "copysign": (lambda x, y: np.copysign(x, y).astype(x.dtype), ALL - COMPLEXES, _WEAK),
    "nextafter": (np.nextafter, FLOATS, _STRICT),
    "equal": (_equal, ALL, _WEAK),
    "not_equal": (lambda x, y: ~_equal(x, y), ALL, _WEAK),
    "less_than": (_on_reals(np.less), ALL, _WEAK),
    "less_equal": (_on_reals(np.less_equal), ALL, _WEAK),
    "greater_than": (_on_reals(np.greater), ALL, _WEAK),
    "greater_equal": (_on_reals(np.greater_equal), ALL, _WEAK),
    **{f"logical_{op}": (getattr(np, f"logical_{op}"), ALL - UINT8 - HALF, _STRICT) for op in ("and", "or", "xor")},
}


def _binary(name: str, function: Primitive, dtypes: frozenset[str], promotion: dict[str, bool]) -> Primitive:
    def compute(x: Array, y: Array) -> Array:
        check(isinstance(y, np.ndarray), f"{name}(): argument (position 1) must be Tensor")
        x, y = promoted(name, x, y, **promotion)
        require(name, x.dtype, dtypes)
        return function(x, y)

    return kernel(name=name)(compute)


for _name, _row in _BINARY.items():
    _binary(_name, *_row)
for _name in _BINARY.keys() - {"elementwise_pow"}:
    public(_name)(KERNELS[_name])


def _bitwise(name: str, function: Primitive, dtypes: frozenset[str]) -> None:
    def compute(x: Array, y: Array, is_arithmetic: bool = True) -> Array:
        check(isinstance(y, np.ndarray), "the operands must be tensors")
        require(name, x.dtype if x.dtype.kind == "c" else y.dtype, dtypes)
        check(x.dtype == y.dtype, "the operands must have one dtype")
        return function(x, y) if is_arithmetic else stop("logical shift")

    kernel(name=name)(compute)


for _name in ("and", "or", "xor"):
    _bitwise(f"bitwise_{_name}", getattr(np, f"bitwise_{_name}"), BOOL | _WHOLE)
for _name in ("left_shift", "right_shift"):
    _bitwise(f"bitwise_{_name}", getattr(np, _name), _WHOLE)


@kernel()
def atan2(x: Array, y: Array) -> Array:
    if x.shape != y.shape or x.dtype != y.dtype or x.dtype.name in INTS:
        stop("atan2 of integers or of unlike tensors")
    require("atan2", x.dtype, FLOATS | HALF)
    return np.arctan2(x, y)


@public("complex", method=False)
@kernel(FLOATS)
def complex_(real: Array, imag: Array) -> Array:
    check(real.dtype == imag.dtype, "the parts must have one dtype")
    result = np.empty(np.broadcast_shapes(real.shape, imag.shape), np.promote_types(real.dtype, np.complex64))
    result.real, result.imag = real, imag
    return result


@public("cast")
@kernel()
def cast(x: Array, dtype: Any) -> Array:
    return converted(x, to_numpy(dtype))


def _like(x: Array, number: Any) -> Array:
    return converted(np.asarray(number), x.dtype)


@kernel()
def scale(x: Array, scale: Any, bias: Any, bias_after_scale: bool) -> Array:
    factor, term = _like(x, scale), _like(x, bias)
    return x * factor + term if bias_after_scale else (x + term) * factor


@kernel(NUMBERS)
def pow_(x: Array, y: float) -> Array:
    return _power(x, _like(x, y))


@kernel(REALS)
def clip(x: Array, min: Any, max: Any) -> Array:
    low, high = _like(x, min), _like(x, max)
    check(low <= high, "max should be greater than or equal to min")
    return np.where(x < low, low, np.where(x > high, high, x))


@kernel(NUMBERS)
def round_(x: Array, decimals: int) -> Array:
    return stop("rounding to decimals") if decimals else np.round(x)


def _in_place(name: str) -> None:
    def write(x: Tensor, *args: Any) -> Tensor:
        if any(isinstance(each, Tensor) and each.dtype is not x.dtype for each in args):
            stop(f"{name}_ between two dtypes")
        result = KERNELS[name](x, *args)
        if result.dtype is not x.dtype:
            stop(f"{name}_ that changes the dtype")
        check(result.shape == x.shape, "the result must have the shape of the tensor that it is written to")
        x._values[...] = result._values
        return x

    write.__name__ = f"{name}_"
    view_kernel(write)


for _name in ("add", "subtract", "multiply", "divide", "scale", "clip"):
    _in_place(_name)


@public(input="x")
def neg(x: Tensor) -> Tensor:
    return scale(x, -1.0, 0.0, True)


@public("pow", input="x", exponent="y")
def _pow(x: Tensor, y: Any) -> Tensor:
    if not isinstance(y, (int, float, Tensor)):
        raise TypeError(f"y must be scalar or tensor type, but received: {type(y)}")
    return KERNELS["elementwise_pow" if isinstance(y, Tensor) else "pow"](x, y)


@public("round", input="x")
def _round(x: Tensor, decimals: int = 0) -> Tensor:
    return round_(x, decimals)


@public("clip", input="x")
def _clip(x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    require("clip", x._values.dtype, REALS)
    whole = x._values.dtype.kind == "i"
    limits: Any = np.iinfo(x._values.dtype) if whole else np.finfo(x._values.dtype)
    if whole and (isinstance(min, float) or isinstance(max, float)):
        x = cast(x, "float32")
    return clip(x, limits.min if min is None else min, limits.max if max is None else max)
