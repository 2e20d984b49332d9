"""Paddle's dtypes, and its rules for mixing them."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .missing import stop

Array: TypeAlias = NDArray[Any]


class dtype:
    __module__ = "paddle"

    def __init__(self, name: str) -> None:
        self._name = name

    def __str__(self) -> str:
        return f"paddle.{self._name}"

    __repr__ = __str__

    def __reduce__(self) -> str:
        return self._name


# Sets of dtypes, in which the table of kernels is written.
BOOL, HALF = frozenset({"bool"}), frozenset({"float16"})
UINT8, INT8, INT16 = frozenset({"uint8"}), frozenset({"int8"}), frozenset({"int16"})
INTS, FLOATS = frozenset({"int32", "int64"}), frozenset({"float32", "float64"})
COMPLEXES = frozenset({"complex64", "complex128"})
SMALL_INTS = UINT8 | INT8 | INT16
REALS = INTS | FLOATS
NUMBERS = REALS | COMPLEXES
ALL = BOOL | SMALL_INTS | HALF | NUMBERS

DTYPES = {name: dtype(name) for name in sorted(ALL | {"bfloat16"})}
OF_NUMPY = {np.dtype(name): DTYPES[name] for name in ALL}
_PYTHON_TYPES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
_default = ["float32"]


def get_default_dtype() -> str:
    return _default[0]


def set_default_dtype(d: Any) -> None:
    if to_numpy(d).kind != "f":
        raise TypeError(f"set_default_dtype only supports floating dtypes, but received {d}")
    _default[0] = to_numpy(d).name


def to_numpy(given: Any) -> np.dtype[Any]:
    """From any of the ways to name a dtype. None is the default."""
    name = given._name if isinstance(given, dtype) else _PYTHON_TYPES.get(given, given) or _default[0]
    if name == "bfloat16" or (found := np.dtype(name)) not in OF_NUMPY:
        stop(f"dtype {name}")
    return found


def size_of_dtype(given: dtype) -> int:
    return 2 if given._name == "bfloat16" else to_numpy(given).itemsize


def finfo(given: Any) -> Any:
    if (found := to_numpy(given)).kind not in "fc":
        raise ValueError(f"the argument of paddle.finfo must be floating or complex, not {given}")
    info = np.finfo(found)
    limits = {name: float(getattr(info, name)) for name in ("min", "max", "eps", "tiny", "smallest_normal")}
    return SimpleNamespace(**limits, resolution=10.0**-info.precision, bits=info.bits, dtype=info.dtype.name)


def iinfo(given: Any) -> Any:
    info = np.iinfo(to_numpy(given))
    return SimpleNamespace(min=int(info.min), max=int(info.max), bits=info.bits, dtype=info.dtype.name)


def converted(values: Array, to: Any) -> Array:
    """As a C++ cast: the imaginary part is dropped."""
    real = values.dtype.kind == "c" and np.dtype(to).kind not in "bc"
    with np.errstate(all="ignore"):
        return (values.real if real else values).astype(to, copy=False)


def _category(values: Array) -> int:
    return "bifc".index(values.dtype.kind.replace("u", "i"))


def promoted(name: str, x: Array, y: Array, *, zero_dim: bool = False, weak: bool = False) -> tuple[Array, Array]:
    """Paddle mixes only floats with floats, and complex numbers with anything.

    With `zero_dim`, a 0-d operand mixes with anything too; with `weak`, it yields to another of its category.
    """
    if x.dtype == y.dtype:
        return x, y
    low, high = sorted((x, y), key=_category)
    if not (low.dtype.kind == "f" or high.dtype.kind == "c" or (zero_dim and 0 in (x.ndim, y.ndim))):
        raise TypeError(f"(InvalidType) {name} cannot promote {x.dtype} and {y.dtype}")
    if _category(low) != _category(high):
        common = np.promote_types(x.dtype, y.dtype) if low.dtype.kind == "f" else high.dtype
    elif weak and bool(x.ndim) != bool(y.ndim):
        common = x.dtype if x.ndim else y.dtype
    else:
        common = np.promote_types(x.dtype, y.dtype)
    return converted(x, common), converted(y, common)
