"""Operators and conversions to Python: Paddle's own, and torch's operation where Paddle refuses."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .._core import higher_order
from .._core.aliases import native_is_contiguous
from .._core.autocast import state as autocast
from .._core.dtypes import COMPLEX, FLOATING, TENSOR_TYPES, Tensor, cast, kind
from .._core.factories import from_array
from .._core.layouts import pointwise
from .._core.registry import FUNCTIONS, Operation
from .._cpu.arrays import LARGE
from .._ops.conversions import item
from .._ops.products import with_equal_batch_ranks
from .._ops.queries import is_nonzero
from .methods import completed, with_fallback
from .misread_operands import SUSPECT_RESULTS, TESTS, is_mispromoted, is_misread_number

ARITHMETIC = {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "truediv": "true_divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "matmul": "matmul",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}
# Each special method: torch's function, and whether the tensor is its second operand.
BINARY = {f"__{name}__": (name, False) for name in ("eq", "ne", "lt", "le", "gt", "ge")} | {
    f"__{side}{name}__": (function, bool(side))
    for name, function in (*ARITHMETIC.items(), ("div", "true_divide"))
    for side in ("", "r")
}
# Paddle's kernels are slow for operands that broadcast or have strides, and two are missing in bfloat16.
_QUICKER_WHEN_LARGE = ("add", "sub", "mul", "true_divide")
UNARY = {"__neg__": "neg", "__pos__": "positive", "__abs__": "abs", "__invert__": "bitwise_not"}
OPERANDS = (*TENSOR_TYPES, float, int, numbers.Number, np.bool_)  # an abstract class is slow to ask


def _promoted_by_numpy(tensor: Tensor, array: Any, function: Operation) -> tuple[Tensor, Tensor]:
    """torch leaves an operator with an array to NumPy, so float32 with int64 gives float64."""
    if tensor.dtype != paddle.bfloat16:  # which NumPy lacks
        common = np.result_type(str(tensor.dtype).rpartition(".")[2].lower(), array.dtype)
        is_quotient = function is ops.true_divide and common.kind in "biu"
        other = from_array(array.astype(np.float64 if is_quotient else common, copy=False))
        return cast(tensor, other.dtype), other
    return tensor, from_array(array)


def binary(native: Operation | None, function: Operation, reflected: bool = False) -> Operation:
    def torchs(self: Tensor, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            self, other = _promoted_by_numpy(self, other, function)
        if not isinstance(other, OPERANDS):
            return NotImplemented
        return function(other, self) if reflected else function(self, other)

    def operator(self: Tensor, other: Any) -> Any:
        try:
            return native(self, other)  # type: ignore[misc]
        except Exception:
            pass
        return torchs(self, other)

    return operator if native else torchs


def corrected_operator(name: str, paddles: Operation | None, owner: type = Tensor) -> Operation:
    """`binary`, which also gives torch's answer for the operands that Paddle misreads."""
    function, reflected = BINARY[name]
    torchs = binary(None, FUNCTIONS[function], reflected)
    if paddles is None:
        return torchs
    if name == "__matmul__":
        return _matmul(paddles)
    native = _deferring_to_other_operand(paddles) if function in ("eq", "ne") else paddles

    def tested(self: Tensor, other: Any) -> Any:
        if not (isinstance(other, np.ndarray) or differs(self, other)):
            try:
                result = native(self, other)
                if not (suspects and id(result.dtype) in suspects and is_mispromoted(self, other, result)):
                    has_layout = is_eager and (self._torch_layout or getattr(other, "_torch_layout", None))
                    return pointwise(result, self, other) if has_layout else result
            except Exception:
                pass
        return torchs(self, other)

    def operator(self: Tensor, other: Any) -> Any:
        cls = type(other)  # every operator's usual path: a tensor, or a number that float16 holds
        if cls is owner or (cls is float and -6e4 < other < 6e4) or (cls is int and -60000 < other < 60000):
            if is_quicker:
                if (dtype := self.dtype) is float32:
                    if prod(self.shape) >= LARGE or (cls is owner and prod(other.shape) >= LARGE):
                        return torchs(self, other)
                elif dtype is bfloat16 and cls is owner:
                    return torchs(self, other)
                if higher_order.expected and cls is owner and (0 in self.shape or 0 in other.shape):
                    return torchs(self, other)
            try:
                result = native(self, other)
                is_suspect = suspects and cls is owner and id(result.dtype) in suspects
                if not (is_suspect and is_mispromoted(self, other, result)):
                    if is_eager and (self._torch_layout or (cls is owner and other._torch_layout)):
                        return pointwise(result, self, other)
                    return result
            except Exception:
                pass
            return torchs(self, other)
        return tested(self, other)

    differs, suspects = TESTS.get(name, is_misread_number), {id(dtype) for dtype in SUSPECT_RESULTS.get(name, ())}
    is_eager = owner is Tensor
    is_quicker = is_eager and function in _QUICKER_WHEN_LARGE
    float32, bfloat16, prod = paddle.float32, paddle.bfloat16, math.prod
    return tested if name in TESTS else operator


def _may_mix(left: Tensor, right: Tensor) -> bool:
    """Paddle's `@` casts one operand to the other's dtype, whatever that loses. It promotes only in these cases."""
    is_complex = COMPLEX in (kind(left.dtype), kind(right.dtype))
    return left.dtype == right.dtype or is_complex or paddle.amp.is_autocast_enabled()


def _matmul(native: Operation) -> Operation:
    torchs, int32, int64 = binary(None, ops.matmul), paddle.int32, paddle.int64

    def multiply(self: Tensor, other: Any) -> Any:
        # Only converted code enters torch's autocast.
        if autocast.enabled or (
            type(other) is type(self) is Tensor and math.prod(self.shape) + math.prod(other.shape) >= LARGE
        ):
            return ops.matmul(self, other)
        # A partial pass fails on Paddle's product of empty tensors.
        if type(other) is Tensor and (not native_is_contiguous(other) or 0 in other.shape or 0 in self.shape):
            return ops.matmul(self, other)
        if isinstance(other, TENSOR_TYPES) and len(other.shape) > 2:
            self, other = with_equal_batch_ranks(self, other)
        if not ((dtype := self.dtype) is int64 or dtype is int32 or type(other) is np.ndarray):
            try:
                result = native(self, other)  # which multiplies integers in float32
                # Its backward pass fails on an empty constant.
                if (result.stop_gradient or 0 not in result.shape) and (other.dtype is dtype or _may_mix(self, other)):
                    return result
            except Exception:
                pass
        return torchs(self, other)

    return multiply


def _deferring_to_other_operand(usual: Operation) -> Operation:
    """Paddle answers with a Python bool for an object that it cannot compare, such as `pytest.approx`. Let that try."""

    def compare(self: Tensor, other: Any) -> Any:
        return NotImplemented if type(result := usual(self, other)) is bool else result

    return compare


def _as_python(convert: Callable[[Any], Any]) -> Operation:
    def method(self: Tensor) -> Any:
        if any(size != 1 for size in self.shape):
            raise ValueError("a Python number needs a tensor with exactly one element")
        return convert(item(self))

    return method


def _index(self: Tensor) -> int:
    if any(size != 1 for size in self.shape) or not isinstance(value := item(self), int):
        raise TypeError("an index needs an integer tensor with exactly one element")
    return int(value)


def rows(self: Tensor) -> Iterator[Tensor]:
    if not self.ndim:
        raise TypeError("iteration over a 0-d tensor")
    return (self[n] for n in range(self.shape[0]))


def length(self: Tensor) -> int:
    if not self.ndim:
        raise TypeError("len() of a 0-d tensor")
    return self.shape[0]


def truth(self: Tensor) -> bool:
    return bool(self.item()) if math.prod(self.shape) == 1 else is_nonzero(self)


def completed_unary(name: str, native: Operation) -> Operation:
    usual = completed(UNARY[name], native)

    def invert(self: Tensor) -> Tensor:
        if kind(self.dtype) >= FLOATING:
            raise TypeError(f"~ needs an integer or bool tensor, not one of {self.dtype}")
        return usual(self)

    return invert if name == "__invert__" else usual


def completed_conversion(name: str, native: Operation) -> Operation:
    torchs = {f"__{convert.__name__}__": _as_python(convert) for convert in (float, int, complex)}
    return with_fallback(native, (torchs | {"__index__": _index, "__len__": length})[name])


# The special methods that Paddle's tensor lacks.
MISSING: dict[str, Operation] = {
    "__iter__": rows,
    "__reversed__": lambda self: ops.flip(self, 0) if self.ndim else self,
    "__contains__": lambda self, element: bool(ops.any(ops.eq(self, element))),
}
