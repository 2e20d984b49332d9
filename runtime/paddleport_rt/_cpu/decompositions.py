"""Decompositions of large real matrices. Paddle's LAPACK runs on an unoptimised BLAS, at a tenth of NumPy's speed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .arrays import array_of, in_host_memory, tensor_of

_LEAST_SIDE = 64


def decomposed(paddles: Callable[..., Any], numpys: Callable[..., Any], matrix: Tensor, option: Any) -> Any:
    """The factors of a finite matrix, with no gradient, from whichever function is quicker."""
    is_real = matrix.dtype is paddle.float32 or matrix.dtype is paddle.float64
    if is_real and in_host_memory(matrix) and min(matrix.shape[-2:]) >= _LEAST_SIDE:
        return tuple(tensor_of(factor, matrix.dtype) for factor in numpys(array_of(matrix), option))
    return tuple(paddles(matrix, option))
