"""Matrix products and Fourier transforms."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..dtypes import COMPLEXES, FLOATS, NUMBERS, Array
from ..missing import stop
from ..table import check, kernel, public, require


@public("matmul")
@kernel()
def matmul(x: Array, y: Array, transpose_x: bool = False, transpose_y: bool = False) -> Array:
    check(isinstance(y, np.ndarray), "matmul(): argument (position 1) must be Tensor")
    if x.dtype != y.dtype:
        stop("matmul of two dtypes")
    require("matmul", x.dtype, NUMBERS)
    left, right = (a.swapaxes(-2, -1) if turn and a.ndim > 1 else a for a, turn in ((x, transpose_x), (y, transpose_y)))
    return np.matmul(left, right)


@public("cross")
@kernel(NUMBERS)
def cross(x: Array, y: Array, axis: int) -> Array:
    check(x.shape == y.shape and x.dtype == y.dtype, "the operands must have one shape and dtype")
    check(-x.ndim <= axis < x.ndim and x.shape[axis] == 3, "the axis must have size 3")
    return np.cross(x, y, axis=axis)


def _transform(function: Any, x: Array, axes: list[int], norm: str, forward: bool, sizes: Any = None) -> Array:
    """Paddle scales a transform by its direction; NumPy, by whether it is called an inverse."""
    if not x.size or not x.ndim:
        stop("Fourier transform of no dimensions or no elements")
    inverse = function is np.fft.irfftn
    if forward == inverse:
        norm = {"forward": "backward", "backward": "forward"}.get(norm, norm)
        return np.conj(function(np.conj(x), sizes, axes, norm))
    return function(x, sizes, axes, norm)


@kernel(COMPLEXES)
def fft_c2c(x: Array, axes: list[int], norm: str, forward: bool) -> Array:
    return _transform(np.fft.fftn, x, axes, norm, forward).astype(x.dtype)


@kernel(FLOATS)
def fft_r2c(x: Array, axes: list[int], norm: str, forward: bool, onesided: bool) -> Array:
    result = _transform(np.fft.rfftn if onesided else np.fft.fftn, x, axes, norm, forward)
    return result.astype(np.promote_types(x.dtype, np.complex64))


@kernel(COMPLEXES)
def fft_c2r(x: Array, axes: list[int], norm: str, forward: bool, last_size: int) -> Array:
    sizes = [*(x.shape[axis] for axis in axes[:-1]), last_size or 2 * (x.shape[axes[-1]] - 1)] if x.ndim else None
    return _transform(np.fft.irfftn, x, axes, norm, forward, sizes).astype(x.real.dtype)
