"""Checks and small matrix operations that the decompositions share. All have second derivatives and complex forms."""

from __future__ import annotations

import functools
from typing import Any

import paddle

from .._core.autocast import autocasts_to_float32
from .._core.dims import broadcast_shape, is_empty
from .._core.dtypes import FLOATING, DType, Tensor, cast, conjugate, kind, real_dtype
from .._core.factories import filled, shape_of
from .._core.promotion import check_same_dtype
from .._core.registry import Operation, operation
from .._core.scattering import choose
from .._ops.products import product
from .._ops.triangles import tril, triu


class LinAlgError(RuntimeError):
    """A matrix lacks what a decomposition needs, such as being invertible."""


def decomposition(function: Operation) -> Operation:
    return operation(autocasts_to_float32(function))


def check_matrix(name: str, matrix: Tensor, *, square: bool = False) -> None:
    if matrix.ndim < 2:
        raise RuntimeError(f"linalg.{name} needs a matrix or a batch of matrices")
    if square and matrix.shape[-1] != matrix.shape[-2]:
        rows, columns = matrix.shape[-2:]
        raise RuntimeError(f"linalg.{name} needs square matrices, not {rows} by {columns}")
    if kind(matrix.dtype) < FLOATING:
        raise RuntimeError(f"linalg.{name} needs floating or complex values, not {matrix.dtype}")
    if matrix.dtype is paddle.float16 or matrix.dtype is paddle.bfloat16:
        raise NotImplementedError(f"linalg.{name}: Low precision dtypes not supported. Got {matrix.dtype}")


def check_system(name: str, A: Tensor, B: Tensor, left: bool = True) -> None:
    check_matrix(name, A, square=True)
    check_same_dtype(f"linalg.{name}", A, B)
    if B.ndim < 2 or A.shape[-1] != B.shape[-2 if left else -1]:
        equation = "AX = B" if left else "XA = B"
        raise RuntimeError(f"linalg.{name}: {equation} cannot hold for shapes {A.shape} and {B.shape}")


def holds_anywhere(condition: Tensor) -> bool:
    """False while to_static traces, when values cannot be read."""
    return paddle.in_dynamic_mode() and bool(condition.numpy().any())


def raise_on_info(name: str, info: Tensor, message: str, error: type[Exception] = LinAlgError) -> None:
    """Report the first matrix with a non-zero LAPACK status, which fills `{}` in the message."""
    if holds_anywhere(info):
        codes = info.numpy().ravel()
        index = codes.nonzero()[0][0]
        batch = f"(Batch element {index}): " if info.ndim else ""
        raise error(f"linalg.{name}: {batch}{message.format(codes[index])}")


def no_failures(matrix: Tensor) -> Tensor:
    return filled(shape_of(matrix)[:-2], 0, paddle.int32)


def epsilon(dtype: DType) -> float:
    return 2.0**-52 if real_dtype(dtype) == paddle.float64 else 2.0**-23


def transpose(matrix: Tensor) -> Tensor:
    rank = matrix.ndim
    return paddle._C_ops.transpose(matrix, [*range(rank - 2), rank - 1, rank - 2])


def adjoint(matrix: Tensor) -> Tensor:
    return transpose(conjugate(matrix))


def times(*matrices: Tensor) -> Tensor:
    return functools.reduce(product, matrices)


def with_batch(matrix: Tensor, batch: Any) -> Tensor:
    shape = [*batch, *matrix.shape[-2:]]
    if shape == list(matrix.shape):
        return matrix
    return paddle.zeros(shape, matrix.dtype) if 0 in shape else paddle.expand(matrix, shape)


def broadcast_batches(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    if first.shape[:-2] == second.shape[:-2]:
        return first, second
    batch = broadcast_shape(first.shape[:-2], second.shape[:-2])
    return with_batch(first, batch), with_batch(second, batch)


def identity(like: Tensor, rows: int | None = None, columns: int | None = None) -> Tensor:
    """Identity matrices with the batch and dtype of another; by default also its size."""
    rows, columns = like.shape[-2:] if rows is None else (rows, rows if columns is None else columns)
    return with_batch(cast(paddle.eye(rows, columns, paddle.float32), like.dtype), like.shape[:-2])


def triangle(matrix: Tensor, upper: bool, strict: bool = False) -> Tensor:
    return triu(matrix, int(strict)) if upper else tril(matrix, -int(strict))


def _on_diagonal(size: int) -> Tensor:
    return cast(paddle.eye(size), paddle.bool)


def diagonal_part(matrix: Tensor) -> Tensor:
    return choose(_on_diagonal(matrix.shape[-1]), matrix)


def off_diagonal(matrix: Tensor, fill: float = 0) -> Tensor:
    return choose(~_on_diagonal(matrix.shape[-1]), matrix, fill)


def diagonal_of(matrix: Tensor) -> Tensor:
    if is_empty(matrix) or not matrix.stop_gradient:
        return paddle.sum(diagonal_part(matrix), -1)
    return paddle.diagonal(matrix, 0, -2, -1)


def as_row(vector: Tensor, like: Tensor) -> Tensor:
    """Multiplying by this scales the columns of a matrix."""
    return paddle.unsqueeze(cast(vector, like.dtype), -2)


def as_column(vector: Tensor, like: Tensor) -> Tensor:
    return paddle.unsqueeze(cast(vector, like.dtype), -1)


def per_matrix(scalars: Tensor) -> Tensor:
    return paddle.reshape(scalars, [*scalars.shape, 1, 1])


def real_part(tensor: Tensor) -> Tensor:
    """With the imaginary part zeroed, in the same dtype."""
    return (tensor + conjugate(tensor)) * 0.5
