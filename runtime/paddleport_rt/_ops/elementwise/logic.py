"""Logical and bitwise operations, and divisors of integers."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from ..._core.dtypes import INTEGER, Tensor, cast, kind
from ..._core.registry import Operation, op
from .operands import Formula, Operand, as_operand, broadcast, check_not_bool, common_dtype, pointwise, run, select


def _logical(name: str) -> Operation:
    kernel = getattr(_C_ops, name)

    def function(input: Tensor, other: Tensor) -> Tensor:
        return run(kernel, cast(input, paddle.bool), cast(other, paddle.bool))

    return op(name=name, inplace=True)(function)


logical_and = _logical("logical_and")
logical_or = _logical("logical_or")
logical_xor = _logical("logical_xor")


@op(inplace=True)
def logical_not(input: Tensor) -> Tensor:
    return _C_ops.logical_not(cast(input, paddle.bool))


def _on_bits(kernel: Formula, *operands: Operand) -> Tensor:
    dtype = common_dtype(*operands)
    if kind(dtype) > INTEGER:
        raise NotImplementedError(f"bitwise operations are not implemented for {dtype}")
    return run(kernel, *(as_operand(each, dtype) for each in operands))


def _bitwise(name: str, kernel: Formula) -> Operation:
    def function(input: Operand, other: Operand) -> Tensor:
        return _on_bits(kernel, input, other)

    return op(name=name, inplace=True)(function)


def _shift(kernel: Formula) -> Formula:
    # Paddle swaps the operands when the second has more dimensions.
    return lambda x, y: kernel(*(broadcast(x, y) if y.ndim else (x, y)), True)


bitwise_and = _bitwise("bitwise_and", _C_ops.bitwise_and)
bitwise_or = _bitwise("bitwise_or", _C_ops.bitwise_or)
bitwise_xor = _bitwise("bitwise_xor", _C_ops.bitwise_xor)
bitwise_left_shift = _bitwise("bitwise_left_shift", _shift(_C_ops.bitwise_left_shift))
bitwise_right_shift = _bitwise("bitwise_right_shift", _shift(_C_ops.bitwise_right_shift))


@op(inplace=True)
def bitwise_not(input: Tensor) -> Tensor:
    return _on_bits(_C_ops.bitwise_not, input)


def _euclid(x: Tensor, y: Tensor) -> Tensor:
    x, y = broadcast(_C_ops.abs(x), _C_ops.abs(y))
    while 0 not in y.shape and paddle.any(going := y != 0):
        x, y = select(going, y, x), _C_ops.remainder(x, select(going, y, 1))
    return x


@op(inplace=True)
def gcd(input: Tensor, other: Tensor) -> Tensor:
    check_not_bool("gcd", input, other)
    return pointwise(_euclid, input, other, highest=INTEGER)


@op(inplace=True)
def lcm(input: Tensor, other: Tensor) -> Tensor:
    def multiple(x: Tensor, y: Tensor) -> Tensor:
        divisor = _euclid(x, y)
        return _C_ops.abs(_C_ops.floor_divide(x, select(divisor == 0, 1, divisor)) * y)

    check_not_bool("lcm", input, other)
    return pointwise(multiple, input, other, highest=INTEGER)
