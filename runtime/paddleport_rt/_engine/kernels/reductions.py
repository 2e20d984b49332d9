"""Reductions and scans."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..dtypes import ALL, BOOL, FLOATS, INT16, INTS, NUMBERS, REALS, SMALL_INTS, UINT8, Array, converted, to_numpy
from ..missing import stop
from ..table import KERNELS, Primitive, check, integers, kernel, public, wrapped
from ..tensor import Tensor, fresh


def _axes(x: Array, axis: Any) -> tuple[int, ...]:
    """No axis, and an empty list of them, mean all."""
    axes = [wrapped(dim, x.ndim) for dim in integers(() if axis is None else axis)]
    check(len(set(axes)) == len(axes), "an axis is given twice")
    return tuple(axes if axes and x.ndim else range(x.ndim))


def _reduction(function: Primitive) -> Primitive:
    return lambda x, axis=None, keepdim=False: function(x, _axes(x, axis), keepdims=keepdim)


def _extreme(function: Primitive) -> Primitive:
    return _reduction(lambda x, *args, **kw: function(x, *args, **kw) if x.size else stop("extreme of no elements"))


for _name, _function in (("max", np.max), ("min", np.min)):
    public(_name, refused="dim other input")(kernel(REALS, _name)(_extreme(_function)))
    public(f"a{_name}", input="x", dim="axis")(kernel(REALS, f"a{_name}")(_extreme(_function)))
for _name in ("all", "any"):
    public(_name, input="x", dim="axis")(kernel(NUMBERS | BOOL, _name)(_reduction(getattr(np, _name))))


@kernel(ALL)
def sum_(x: Array, axis: Any = None, dtype: Any = None, keepdim: bool = False) -> Array:
    result = to_numpy(dtype or ("int64" if x.dtype.name in ("bool", "int32") else x.dtype))
    if x.dtype == np.float16 and result.kind != "f":
        stop("sum of float16 in another kind of dtype")
    return np.sum(converted(x, result), _axes(x, axis), result, keepdims=keepdim)


@public("sum", input="x", dim="axis")
def _sum(x: Tensor, axis: Any = None, dtype: Any = None, keepdim: Any = False) -> Tensor:
    return sum_(x, axis, None, dtype) if isinstance(dtype, bool) else sum_(x, axis, dtype, keepdim)


@kernel(NUMBERS | BOOL)
def mean(x: Array, axis: Any, keepdim: bool) -> Array:
    if x.dtype.kind not in "fc":
        stop("mean of integers")
    total = np.sum(x, _axes(x, axis), keepdims=keepdim)
    return total / x.dtype.type(x.size // max(total.size, 1))


@kernel(FLOATS)
def p_norm(x: Array, order: float, axis: int, epsilon: float, keepdim: bool, as_vector: bool) -> Array:
    if order != 2 or not x.ndim:
        stop("p_norm of a 0-d tensor, or of an order other than 2")
    return np.sqrt(np.sum(x * x, None if as_vector else axis, keepdims=keepdim))


def _as(x: Tensor, dtype: Any) -> Tensor:
    return x if dtype is None else KERNELS["cast"](x, dtype)


@public("mean", input="x", dim="axis")
def _mean(x: Tensor, axis: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    return mean(_as(x, dtype), axis, keepdim)


@public("prod", input="x", dim="axis")
@kernel(NUMBERS)
def prod(x: Array, axis: Any = None, keepdim: bool = False, reduce_all: bool = False, /) -> Array:
    return np.prod(x, _axes(x, None if reduce_all else axis), x.dtype, keepdims=keepdim)


def _position(name: str) -> None:
    def position(x: Array, axis: int | None = None, keepdim: bool = False) -> Array:
        if not x.size or (keepdim and not x.ndim):
            stop(f"{name} of no elements or dimensions")
        if x.dtype.kind == "f":  # NaN never wins
            x = np.where(np.isnan(x), -np.inf if name == "argmax" else np.inf, x)
        axes = _axes(x, axis)
        return getattr(np, name)(x, axes[0] if len(axes) == 1 else None, keepdims=keepdim)

    public(name, dim="axis")(kernel(REALS | UINT8 | INT16, name)(position))
    del KERNELS[name]  # Paddle's has other parameters


_position("argmax")
_position("argmin")


def _scan(function: np.ufunc, x: Array, axis: int, *variants: bool) -> Array:
    if any(variants):
        stop("flattened, exclusive or reversed scan")
    return function.accumulate(np.atleast_1d(x), wrapped(axis, x.ndim), x.dtype).reshape(x.shape)


cumsum = kernel(NUMBERS | SMALL_INTS, "cumsum")(lambda x, axis, *variants: _scan(np.add, x, axis, *variants))
cumprod = kernel(NUMBERS, "cumprod")(lambda x, axis, *variants: _scan(np.multiply, x, axis, *variants))
public("cumprod")(lambda x, dim: cumprod(x, dim) if x.ndim else stop("paddle.cumprod of a 0-d tensor"))


@kernel(FLOATS, floats=INTS | SMALL_INTS)
def logcumsumexp(x: Array, axis: int, *variants: bool) -> Array:
    return _scan(np.logaddexp, x, axis, *variants) if np.isfinite(x).all() else stop("logcumsumexp of inf or NaN")


@public("cumsum", input="x", dim="axis")
def _cumsum(x: Tensor, axis: int | None = None, dtype: Any = None) -> Tensor:
    x = _as(x, dtype or ("int64" if x._values.dtype.kind in "iu" else None))
    return cumsum(KERNELS["reshape"](x, [-1]), 0) if axis is None else cumsum(x, axis)


@public()
def diff(x: Tensor) -> Tensor:
    if x.ndim != 1 or not x.shape[0]:
        stop("paddle.diff of this shape")
    return KERNELS["logical_xor" if x._values.dtype == bool else "subtract"](
        fresh(x._values[1:]), fresh(x._values[:-1])
    )


def _running(name: str, function: np.ufunc) -> None:
    def running(x: Array, axis: int, dtype: Any = "int64") -> tuple[Array, Array]:
        rows = np.moveaxis(np.atleast_1d(x), axis := wrapped(axis, x.ndim), -1)
        best = function.accumulate(rows, -1)
        places = np.maximum.accumulate(np.where((rows == best) | np.isnan(rows), np.arange(rows.shape[-1]), 0), -1)
        values, indices = (np.moveaxis(each, -1, axis).reshape(x.shape) for each in (best, places))
        return values, indices.astype(to_numpy(dtype))

    public(name)(kernel(REALS, name)(running))


_running("cummax", np.maximum)
_running("cummin", np.minimum)
