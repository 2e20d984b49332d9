"""Running an operation on dtypes for which Paddle has no kernel."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import paddle

from .dtypes import COMPLEX, FLOATING, TENSOR_TYPES, DType, Tensor, cast, dtype_name, kind
from .promotion import promote_types

_WIDER = {
    **dict.fromkeys((paddle.bool, paddle.uint8, paddle.int8, paddle.int16), paddle.int32),
    **dict.fromkeys((paddle.float16, paddle.bfloat16), paddle.float32),
}


def map_tensors(function: Callable[[Tensor], Any], value: Any) -> Any:
    if isinstance(value, TENSOR_TYPES):
        return function(value)
    if isinstance(value, dict):
        return {key: map_tensors(function, item) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and not isinstance(value, paddle.Size):
        return getattr(value, "_make", type(value))(map_tensors(function, item) for item in value)
    return value


def tensors_in(value: Any) -> list[Tensor]:
    found: list[Tensor] = []
    map_tensors(found.append, value)
    return found


def missing_kernel_dtype(error: Exception) -> DType | None:
    """The narrow dtype that this error says Paddle has no kernel for."""
    text = str(error)
    if "is not registered" in text:
        for dtype in _WIDER:
            if f", {dtype_name(dtype)}) of kernel" in text:
                return dtype
    return None


def call_widened(function: Callable[..., Any], narrow: DType, args: Any, kwargs: dict[str, Any]) -> Any:
    """Compute in a wider dtype and narrow the results that come back in it."""
    wide = _WIDER[narrow]
    given = [tensor for tensor in tensors_in((args, kwargs)) if _WIDER.get(tensor.dtype, tensor.dtype) == wide]
    if kind(wide) != FLOATING:  # a bool beside integers is a mask
        given = [tensor for tensor in given if tensor.dtype != paddle.bool] if narrow != paddle.bool else given
    asked = next((value for value in (*args, *kwargs.values()) if isinstance(value, paddle.dtype)), None)
    sized = [tensor for tensor in given if tensor.ndim] or given
    target = asked or reduce(promote_types, (tensor.dtype for tensor in sized), narrow)

    def widen(value: Any) -> Any:
        if isinstance(value, paddle.dtype):
            return wide if value == narrow else value
        return map_tensors(lambda tensor: cast(tensor, wide) if any(tensor is t for t in given) else tensor, value)

    result = function(*map(widen, args), **{name: widen(value) for name, value in kwargs.items()})
    return map_tensors(lambda tensor: cast(tensor, target) if tensor.dtype == wide else tensor, result)


def by_parts(function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    """Apply a linear function to real and imaginary parts apart, where Paddle has no complex kernel."""
    if kind(tensors[0].dtype) != COMPLEX:
        return function(*tensors)
    return paddle.complex(function(*map(paddle.real, tensors)), function(*map(paddle.imag, tensors)))
