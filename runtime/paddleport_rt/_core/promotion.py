"""torch's type promotion."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .dtypes import (
    BOOL,
    COMPLEX,
    FLOATING,
    INTEGER,
    TENSOR_TYPES,
    DType,
    Tensor,
    cast,
    complex_dtype,
    default_dtype,
    kind,
)
from .errors import refuse

_BY_WIDTH = [
    *(paddle.uint8, paddle.int8, paddle.int16, paddle.int32, paddle.int64),
    *(paddle.float16, paddle.bfloat16, paddle.float32, paddle.float64),
    *(paddle.complex64, paddle.complex128),
]


def promote_types(first: DType, second: DType) -> DType:
    if first is second:
        return first
    if (one := kind(first)) != (other := kind(second)):
        lower, higher = (first, second) if one < other else (second, first)
        return paddle.complex128 if COMPLEX in (one, other) and lower == paddle.float64 else higher
    if first == second:
        return first
    wider = max(first, second, key=_BY_WIDTH.index)
    # Neither of these holds its narrower neighbour: uint8, float16.
    if wider == paddle.int8:
        return paddle.int16
    return paddle.float32 if wider == paddle.bfloat16 else wider


def number_dtype(number: Any) -> DType:
    """The dtype that torch infers for a Python or NumPy number."""
    if isinstance(number, (bool, np.bool_)):
        return paddle.bool
    if isinstance(number, (int, np.integer)):
        return paddle.int64
    if isinstance(number, (float, np.floating)):
        return default_dtype()
    if isinstance(number, (complex, np.complexfloating)):
        return complex_dtype(default_dtype())
    raise TypeError(f"expected a Tensor or a number, but got {type(number).__name__}")


def result_type(*operands: Any) -> DType:
    """Tensors outrank 0-d tensors, which outrank numbers; a lower rank counts only if its kind is higher."""
    ranks: list[DType | None] = [None, None, None]
    for operand in operands:
        if isinstance(operand, TENSOR_TYPES):
            rank, dtype = (0 if operand.ndim else 1), operand.dtype
        else:
            rank, dtype = 2, number_dtype(operand)
        ranks[rank] = dtype if ranks[rank] is None else promote_types(ranks[rank], dtype)
    result, *others = (dtype for dtype in ranks if dtype is not None)
    for other in others:
        if kind(other) > kind(result):
            if result == paddle.float16:
                refuse("torch.complex32", "float16 with a complex scalar gives it, and Paddle lacks it; use float32")
            result = complex_dtype(result) if kind(result) == FLOATING else other
    return result


def check_same_dtype(name: str, first: Tensor, second: Tensor | None) -> None:
    """For an operation that does not promote. `name` is its own, or that of its second operand."""
    if second is not None and first.dtype is not second.dtype and first.dtype != second.dtype:
        raise RuntimeError(f"{name}: expected operands of the same dtype, but got {first.dtype} and {second.dtype}")


def can_cast(source: DType, target: DType) -> bool:
    return kind(source) <= kind(target)


def as_dtype(operand: Any, dtype: DType) -> Tensor:
    """A tensor or a number as a tensor of that dtype."""
    if isinstance(operand, TENSOR_TYPES):
        return cast(operand, dtype)
    # paddle.full passes its value through a double, which loses large integers.
    if kind(dtype) == COMPLEX or (kind(dtype) == INTEGER and abs(operand) > 2**53):
        return cast(paddle.to_tensor(np.array(operand)), dtype)
    return paddle.full([], bool(operand) if kind(dtype) == BOOL else float(operand), dtype)


def promote(*operands: Any, floating: bool = False) -> list[Tensor]:
    """Tensors and numbers as tensors of their common dtype; with `floating`, integers become the default float."""
    dtype = getattr(operands[0], "dtype", None)
    for operand in operands:
        if not (isinstance(operand, TENSOR_TYPES) and operand.dtype is dtype):
            dtype = result_type(*operands)
            break
    else:
        if not floating:
            return list(operands)
    if floating and kind(dtype) < FLOATING:
        dtype = default_dtype()
    return [as_dtype(operand, dtype) for operand in operands]


def to_floating(tensor: Tensor) -> Tensor:
    return tensor if kind(tensor.dtype) >= FLOATING else cast(tensor, default_dtype())
