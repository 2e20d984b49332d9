"""Small tensor helpers that many distributions share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import paddle

from .. import linalg
from .._core.dtypes import Tensor, cast, is_tensor
from .._core.places import on_place_of_inputs
from .._core.promotion import to_floating
from .._core.random import draw
from .._functions import (
    broadcast_to,
    clamp,
    diagonal,
    finfo,
    flatten,
    full,
    lgamma,
    log,
    matmul,
    movedim,
    reshape,
    square,
    transpose,
)
from ..nn.functional import logsigmoid

Shape: TypeAlias = Sequence[int]

EULER_GAMMA = 0.5772156649015329
LOG_2PI = math.log(2 * math.pi)


@on_place_of_inputs
def constant(like: Tensor, value: float) -> Tensor:
    return full(list(like.shape), value, dtype=like.dtype)


def spread(value: Tensor, shape: Shape) -> Tensor:
    return value if list(value.shape) == list(shape) else broadcast_to(value, list(shape))


@on_place_of_inputs
def uniform(shape: Shape, like: Tensor, low: float = 0.0) -> Tensor:
    return draw("uniform", list(shape), like.dtype, low=low, high=1.0)


def inside_unit_interval(value: Tensor) -> Tensor:
    limits = finfo(value.dtype)
    return clamp(value, limits.tiny, 1 - limits.eps)


def above_zero(value: Tensor) -> Tensor:
    """Lifts what has underflowed to the smallest normal number, and leaves the gradient as it is."""
    plain = value.detach()
    return value + (clamp(plain, min=finfo(value.dtype).tiny) - plain)


def normalized(weights: Tensor) -> Tensor:
    """Summed in double precision, so that the result passes the simplex check however long it is."""
    weights = to_floating(weights)
    return weights / cast(cast(weights, paddle.float64).sum(-1, keepdim=True), weights.dtype)


def log_one_plus_exp(value: Tensor) -> Tensor:
    return -logsigmoid(-value)


def log_beta(first: Tensor, second: Tensor) -> Tensor:
    return lgamma(first) + lgamma(second) - lgamma(first + second)


def diagonal_of(matrix: Tensor) -> Tensor:
    return diagonal(matrix, 0, -2, -1)


def half_log_det(cholesky_factor: Tensor) -> Tensor:
    return log(diagonal_of(cholesky_factor)).sum(-1)


def gram(matrix: Tensor) -> Tensor:
    return matmul(matrix, transpose(matrix, -2, -1))


def matrix_times(matrix: Tensor, vector: Tensor) -> Tensor:
    return matmul(matrix, vector.unsqueeze(-1)).squeeze(-1)


def whitened_square(factor: Tensor, columns: Tensor) -> Tensor:
    """The squared Frobenius norm of `inverse(factor) @ columns`."""
    if factor.ndim == 2 and columns.ndim > 2:  # one solve for all, with no copies of the factor
        wide = flatten(movedim(columns, -2, 0), 1)
        squares = square(linalg.solve_triangular(factor, wide, upper=False)).sum(0)
        return reshape(squares, [*columns.shape[:-2], columns.shape[-1]]).sum(-1)
    return square(linalg.solve_triangular(factor, columns, upper=False)).sum([-2, -1])


def everywhere(condition: Any) -> bool:
    """True while to_static traces, when values cannot be read."""
    return bool(condition.numpy().all()) if isinstance(condition, paddle.Tensor) else is_tensor(condition) or condition
