"""Evenly spaced values, identity matrices and the indices of triangles."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle

from ..._core.dims import as_int
from ..._core.dtypes import COMPLEX, FLOATING, DType, Tensor, cast, complex_dtype, default_dtype, is_tensor, kind
from ..._core.factories import as_number, as_shape, counting, filled, or_default
from ..._core.factory_options import factory


def _progression(length: int, start: Any, step: Any, dtype: DType) -> Tensor:
    """start + i * step, computed in 64 bits."""
    if start == 0 and step == 1:
        return counting(length, dtype)
    wide = paddle.float64
    if kind(dtype) < FLOATING:
        wide, start, step = paddle.int64, int(start), int(step)
    return cast(counting(length, wide) * filled([], step, wide) + filled([], start, wide), dtype)


def _check_range(start: Any, end: Any, step: Any) -> None:
    if not step:
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RuntimeError(f"unsupported range: {start} -> {end}")
    if (end - start) * step < 0:
        raise RuntimeError("the step leads away from the end; check its sign")


@factory()
def arange(start: Any = 0, end: Any = None, step: Any = 1, *, dtype: DType | None = None) -> Tensor:
    bounds = [as_number(each) for each in ((0, start, step) if end is None else (start, end, step))]
    start, end, step = bounds
    if dtype is None:
        whole = all(kind(each.dtype) < FLOATING if is_tensor(each) else isinstance(each, int) for each in bounds)
        dtype = paddle.int64 if whole else default_dtype()
    if any(map(is_tensor, bounds)):
        return cast(paddle.arange(start, end, step, paddle.float64 if kind(dtype) == FLOATING else paddle.int64), dtype)
    _check_range(start, end, step)
    if dtype is not paddle.int64:
        return _progression(math.ceil((end - start) / step), start, step, dtype)
    if not int(step):
        raise ValueError("step must be nonzero")
    return _progression(len(range(int(start), int(end), int(step))), start, step, dtype)


@factory("range")
def inclusive_range(start: Any, end: Any, step: Any = 1, *, dtype: DType | None = None) -> Tensor:
    start, end, step = map(as_number, (start, end, step))
    _check_range(start, end, step)
    return _progression(int((end - start) / step + 1), start, step, or_default(dtype))


def _spaced_dtype(start: Any, end: Any, dtype: DType | None) -> DType:
    if not isinstance(start, complex) and not isinstance(end, complex):
        return or_default(dtype)
    if dtype is not None and kind(dtype) != COMPLEX:
        raise RuntimeError(f"complex bounds do not fit the dtype {dtype}")
    return complex_dtype(default_dtype()) if dtype is None else dtype


def _spaced(start: Any, end: Any, steps: Any, rounded: Any = float) -> Tensor:
    """Each half is counted from its own end, so that both ends are exact. `rounded` is the type of ends and step."""
    if isinstance(start, complex) or isinstance(end, complex):
        return paddle.complex(_spaced(start.real, end.real, steps), _spaced(start.imag, end.imag, steps))
    if any(map(is_tensor, (start, end, steps))):
        return paddle.linspace(start, end, steps, paddle.float64)
    if steps < 0:
        raise RuntimeError("number of steps must be non-negative")
    if steps < 2:
        return filled([steps], start, paddle.float64)
    step, half = float((rounded(end) - rounded(start)) / rounded(steps - 1)), steps // 2
    start, end = float(rounded(start)), float(rounded(end))
    rising = _progression(half, start, step, paddle.float64)
    falling = _progression(steps - half, end, -step, paddle.float64)
    return paddle.concat([rising, paddle.flip(falling, [0])])


@factory()
def linspace(start: Any, end: Any, steps: int, *, dtype: DType | None = None) -> Tensor:
    start, end = as_number(start), as_number(end)
    dtype = _spaced_dtype(start, end, dtype)
    if kind(dtype) < FLOATING:
        start, end = int(start), int(end)
    return cast(_spaced(start, end, as_int(steps), np.float32 if dtype is paddle.float32 else float), dtype)


@factory()
def logspace(start: Any, end: Any, steps: int, base: float = 10.0, *, dtype: DType | None = None) -> Tensor:
    start, end = as_number(start), as_number(end)
    dtype = _spaced_dtype(start, end, dtype)
    if kind(dtype) < FLOATING and steps != 1:
        start, end = int(start), int(end)
    exponents = _spaced(start, end, as_int(steps))
    if kind(exponents.dtype) == COMPLEX:
        return cast(paddle.exp(exponents * filled([], math.log(base), exponents.dtype)), dtype)
    return cast(paddle.pow(filled(exponents.shape, as_number(base), paddle.float64), exponents), dtype)


def _diagonal_numbers(rows: Any, columns: Any) -> Tensor:
    """For each place in a matrix, the number of the diagonal that it lies on."""
    return paddle.unsqueeze(counting(columns), 0) - paddle.unsqueeze(counting(rows), 1)


@factory()
def eye(n: int, m: int | None = None, *, dtype: DType | None = None) -> Tensor:
    rows, columns = as_shape((n, n if m is None else m))
    dtype = or_default(dtype)
    if dtype in (paddle.float32, paddle.float64, paddle.int32, paddle.int64):
        return paddle.eye(rows, columns, dtype=dtype)
    return cast(paddle.eye(rows, columns, dtype=paddle.float32), dtype)


def _positions(mask: Tensor, dtype: DType) -> Tensor:
    if 0 in mask.shape:
        return filled([2, 0], 0, dtype)
    return cast(paddle.stack(paddle.unbind(paddle.nonzero(mask), 1)), dtype)


@factory()
def tril_indices(row: int, col: int, offset: int = 0, *, dtype: DType = paddle.int64) -> Tensor:
    return _positions(_diagonal_numbers(*as_shape((row, col))) <= as_int(offset), dtype)


@factory()
def triu_indices(row: int, col: int, offset: int = 0, *, dtype: DType = paddle.int64) -> Tensor:
    return _positions(_diagonal_numbers(*as_shape((row, col))) >= as_int(offset), dtype)
