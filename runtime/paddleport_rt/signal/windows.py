"""torch.signal.windows. Each is computed in double precision from the places of its points."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import paddle

from .._core.dims import as_int
from .._core.dtypes import DType, Tensor, cast
from .._core.factories import counting, filled, or_default
from .._core.factory_options import with_options

__all__ = [
    "bartlett",
    "blackman",
    "cosine",
    "exponential",
    "gaussian",
    "general_cosine",
    "general_hamming",
    "hamming",
    "hann",
    "kaiser",
    "nuttall",
]


def _window(
    length: int, sym: bool, dtype: DType | None, height: Callable[[Tensor, float], Tensor], *, flat_single: bool = True
) -> Tensor:
    """`height` takes each point's signed distance from the middle, and half the window's width."""
    length, dtype = as_int(length), or_default(dtype)
    if length < 0:
        raise ValueError(f"a window requires non-negative length, got M={length}")
    if dtype not in (paddle.float32, paddle.float64):
        raise ValueError(f"a window expects float32 or float64 dtypes, got: {dtype}")
    if length <= flat_single:
        return filled([length], 1, dtype)
    half = (length - 1 if sym or length == 1 else length) / 2
    return cast(height(counting(length, paddle.float64) - half, half), dtype)


def _times(values: Tensor, factor: float) -> Tensor:
    return values * filled([], float(factor), paddle.float64)


@with_options
def general_cosine(M: int, *, a: Sequence[float], sym: bool = True, dtype: DType | None = None) -> Tensor:
    if not len(a):
        raise ValueError("Coefficients cannot be empty")

    def height(distance: Tensor, half: float) -> Tensor:
        return paddle.add_n([_times(paddle.cos(_times(distance, k * math.pi / half)), a[k]) for k in range(len(a))])

    return _window(M, sym, dtype, height)


def general_hamming(M: int, *, alpha: float = 0.54, **options: Any) -> Tensor:
    return general_cosine(M, a=(alpha, 1 - alpha), **options)


def hamming(M: int, **options: Any) -> Tensor:
    return general_hamming(M, **options)


def hann(M: int, **options: Any) -> Tensor:
    return general_hamming(M, alpha=0.5, **options)


def blackman(M: int, **options: Any) -> Tensor:
    return general_cosine(M, a=(0.42, 0.5, 0.08), **options)


def nuttall(M: int, **options: Any) -> Tensor:
    return general_cosine(M, a=(0.3635819, 0.4891775, 0.1365995, 0.0106411), **options)


@with_options
def bartlett(M: int, *, sym: bool = True, dtype: DType | None = None) -> Tensor:
    return _window(M, sym, dtype, lambda distance, half: 1 - paddle.abs(distance) / filled([], half, paddle.float64))


@with_options
def cosine(M: int, *, sym: bool = True, dtype: DType | None = None) -> Tensor:
    return _window(M, sym, dtype, lambda distance, half: paddle.cos(_times(distance, math.pi / (2 * half + 1))))


@with_options
def gaussian(M: int, *, std: float = 1.0, sym: bool = True, dtype: DType | None = None) -> Tensor:
    if std <= 0:
        raise ValueError(f"Standard deviation must be positive, got: {std} instead.")
    return _window(M, sym, dtype, lambda distance, _: paddle.exp(_times(distance * distance, -0.5 / std**2)))


@with_options
def exponential(
    M: int, *, center: float | None = None, tau: float = 1.0, sym: bool = True, dtype: DType | None = None
) -> Tensor:
    if tau <= 0:
        raise ValueError(f"Tau must be positive, got: {tau} instead.")
    if sym and center is not None:
        raise ValueError("Center must be None for symmetric windows")

    def height(distance: Tensor, half: float) -> Tensor:
        shift = filled([], 0.0 if center is None else half - center, paddle.float64)
        return paddle.exp(_times(paddle.abs(distance + shift), -1 / tau))

    return _window(M, sym, dtype, height, flat_single=False)


@with_options
def kaiser(M: int, *, beta: float = 12.0, sym: bool = True, dtype: DType | None = None) -> Tensor:
    if beta < 0:
        raise ValueError(f"beta must be non-negative, got: {beta} instead.")

    def height(distance: Tensor, half: float) -> Tensor:
        radius = _times(paddle.sqrt(half * half - distance * distance), beta / half)
        return paddle.i0(radius) / paddle.i0(filled([], float(beta), paddle.float64))

    return _window(M, sym, dtype, height)
