"""torch's top-level window functions, which are periodic by default."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.dtypes import FLOATING, DType, Tensor, cast, kind
from .._core.factories import or_default
from .._core.factory_options import factory
from . import windows


def _window(name: str, length: int, periodic: bool, dtype: DType | None, **parameters: Any) -> Tensor:
    dtype = or_default(dtype)
    if length < 0 or kind(dtype) < FLOATING:
        raise RuntimeError(f"a window needs a non-negative length and a floating dtype, got {length} and {dtype}")
    return cast(getattr(windows, name)(length, sym=not periodic, dtype=paddle.float64, **parameters), dtype)


@factory()
def hann_window(window_length: int, periodic: bool = True, *, dtype: DType | None = None) -> Tensor:
    return _window("hann", window_length, periodic, dtype)


@factory()
def hamming_window(
    window_length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: DType | None = None
) -> Tensor:
    return _window("general_cosine", window_length, periodic, dtype, a=(alpha, beta))


@factory()
def blackman_window(window_length: int, periodic: bool = True, *, dtype: DType | None = None) -> Tensor:
    return _window("blackman", window_length, periodic, dtype)


@factory()
def bartlett_window(window_length: int, periodic: bool = True, *, dtype: DType | None = None) -> Tensor:
    return _window("bartlett", window_length, periodic, dtype)


@factory()
def kaiser_window(
    window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: DType | None = None
) -> Tensor:
    return _window("kaiser", window_length, periodic, dtype, beta=abs(beta))
