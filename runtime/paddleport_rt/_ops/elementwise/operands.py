"""What elementwise operations share: promotion, broadcasting, and gradients given as slopes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.adjoints import with_adjoint
from ..._core.dims import broadcast_shape, empty_result
from ..._core.dtypes import (
    BOOL,
    COMPLEX,
    FLOATING,
    TENSOR_TYPES,
    DType,
    Number,
    Tensor,
    cast,
    conjugate,
    default_dtype,
    kind,
)
from ..._core.factories import filled
from ..._core.promotion import result_type
from ..._cpu.copies import dense

Operand: TypeAlias = Tensor | Number
Formula: TypeAlias = Callable[..., Any]

float32, float64 = paddle.float32, paddle.float64
REAL_NUMBERS = (float, int)  # as exact types, for the fast paths


def is_wide_float(value: Any) -> bool:
    """Whether this is a float32 or float64 tensor, which every kernel takes."""
    return isinstance(value, TENSOR_TYPES) and ((dtype := value.dtype) is float32 or dtype is float64)


def working_dtype(dtype: DType) -> DType:
    """The dtype to compute in. As in torch, a half-precision result is rounded only once."""
    if dtype is float32 or dtype is float64 or dtype is paddle.int64:
        return dtype
    if dtype is paddle.bfloat16 or dtype is paddle.bool:
        return float32 if dtype is paddle.bfloat16 else paddle.int32
    if kind(dtype) == FLOATING:
        return float64 if dtype == float64 else float32
    return dtype if kind(dtype) == COMPLEX or dtype == paddle.int64 else paddle.int32


def common_dtype(*operands: Any) -> DType:
    first = operands[0]
    if isinstance(first, TENSOR_TYPES):
        dtype = first.dtype
        category = kind(dtype)
        for each in operands[1:]:
            if isinstance(each, TENSOR_TYPES):
                if each.dtype is not dtype:
                    break
            elif not ((type(each) is int and category > BOOL) or (type(each) is float and category >= FLOATING)):
                break
        else:
            return dtype
    return result_type(*operands)


def as_operand(value: Any, dtype: DType) -> Tensor:
    if isinstance(value, TENSOR_TYPES):
        return cast(value, dtype)
    if isinstance(value, np.generic):
        value = value.item()
    return filled([], float(value) if kind(dtype) == FLOATING else value, dtype)


def run(kernel: Formula, *tensors: Tensor) -> Any:
    """Call a kernel that broadcasts, with torch's error where the shapes do not."""
    try:
        result = kernel(*tensors)
    except ValueError:
        broadcast_shape(*(tensor.shape for tensor in tensors))
        raise
    # Under create_graph, Paddle's gradient has the wrong shape where it broadcasts to no elements.
    if higher_order.expected and type(result) is Tensor and not result.stop_gradient and 0 in (shape := result.shape):
        return kernel(*(each if each.shape == shape else empty_result(shape, each.dtype, each) for each in tensors))
    return result


def broadcast(*tensors: Tensor) -> tuple[Tensor, ...]:
    shapes = [tensor.shape for tensor in tensors]
    if shapes.count(shapes[0]) == len(shapes) and -1 not in shapes[0]:
        return tensors
    shape = broadcast_shape(*shapes)
    if -1 in shape:  # open sizes look equal, though one may be 1
        return tuple(_C_ops.expand(tensor, shape) for tensor in tensors)
    if 0 in shape:
        return tuple(empty_result(shape, tensor.dtype, tensor) for tensor in tensors)
    return tuple(tensor if own == shape else _expand(tensor, shape) for tensor, own in zip(tensors, shapes))


def _expand(tensor: Tensor, shape: list[int]) -> Tensor:
    if kind(tensor.dtype) == COMPLEX:
        return _C_ops.subtract(tensor, filled(shape, 0, tensor.dtype))
    return _C_ops.expand(tensor, shape)


def pointwise(formula: Formula, *operands: Any, floating: bool = False, highest: int = COMPLEX) -> Tensor:
    """Apply a formula to tensors and numbers in their common dtype.

    With `floating`, integers become the default float. A dtype of a kind above `highest` is an error.
    """
    if len(operands) == 1 and highest >= FLOATING and is_wide_float(operands[0]):
        return formula(dense(operands[0]))
    is_pair = len(operands) == 2 and type(operands[1]) is Tensor and is_wide_float(operands[0])
    if is_pair and highest >= FLOATING and operands[1].dtype is operands[0].dtype:
        return run(formula, *operands)
    dtype = common_dtype(*operands)
    category = kind(dtype)
    if category > highest:
        raise RuntimeError(f"this operation is not implemented for {dtype}")
    if floating and category < FLOATING:
        dtype, category = default_dtype(), FLOATING
    working = working_dtype(dtype)
    if category < FLOATING and working is not dtype:  # a value that does not fit wraps around first
        operands = tuple(as_operand(each, dtype) for each in operands)
    result = run(formula, *[as_operand(each, working) for each in operands])
    return result if working is dtype or result.dtype != working else cast(result, dtype)


def real_pointwise(formula: Formula, *operands: Any) -> Tensor:
    """For a function of real numbers."""
    if len(operands) == 1 and is_wide_float(operands[0]):
        return formula(dense(operands[0]))
    return pointwise(formula, *operands, floating=True, highest=FLOATING)


def in_double(formula: Formula) -> Formula:
    """For a formula whose steps lose digits that its result must have."""
    return lambda *tensors: cast(formula(*(cast(tensor, float64) for tensor in tensors)), tensors[0].dtype)


def check_not_bool(name: str, *operands: Any) -> None:
    if kind(common_dtype(*operands)) == BOOL:
        raise RuntimeError(f"{name} is not implemented for bool tensors")


def select(condition: Tensor, chosen: Any, other: Any) -> Tensor:
    """`where` for operands that need no promotion. One of them may be a number."""
    if not isinstance(chosen, TENSOR_TYPES):
        chosen = _constant_like(other, chosen)
    elif not isinstance(other, TENSOR_TYPES):
        other = _constant_like(chosen, other)
    if isinstance(condition, Tensor) and condition.shape == chosen.shape == other.shape:
        return _C_ops.where(condition, chosen, other)
    return _C_ops.where(*broadcast(condition, chosen, other))


def _constant_like(tensor: Tensor, number: Any) -> Tensor:
    shape = tensor.shape
    return filled([] if -1 in shape else shape, number, tensor.dtype)


def same(x: Tensor, y: Tensor) -> Tensor:
    """`x == y` for real tensors. Paddle's own takes floats less than 1e-15 apart to be equal."""
    if kind(x.dtype) < FLOATING:
        return _C_ops.equal(x, y)
    return _C_ops.logical_and(_C_ops.less_equal(x, y), _C_ops.greater_equal(x, y))


def is_zero(x: Tensor) -> Tensor:
    return _C_ops.logical_not(cast(x.detach(), paddle.bool))


def with_slopes(kernel: Formula, *slopes: Formula | None) -> Formula:
    """Give a kernel one partial derivative for each operand, as a function of all operands. None is zero.

    Unlike most of Paddle's gradient kernels, these can be differentiated again.
    """

    def adjoint(*values: Tensor) -> list[Tensor | None]:
        *inputs, _, grad = values
        return [
            None if slope is None or tensor.stop_gradient else grad * conjugate(slope(*inputs))
            for slope, tensor in zip(slopes, inputs)
        ]

    return with_adjoint(adjoint)(kernel)
