"""dtypes under torch's names, and the kinds they fall into."""

from __future__ import annotations

from typing import Any, TypeAlias

import paddle
from paddle import Tensor as Tensor

DType: TypeAlias = paddle.dtype
Number: TypeAlias = bool | int | float | complex

# to_static traces with Value in place of Tensor.
TENSOR_TYPES = (paddle.Tensor, paddle.pir.Value)

BOOL, INTEGER, FLOATING, COMPLEX = range(4)

_KINDS = {
    BOOL: ("bool",),
    INTEGER: ("uint8", "int8", "int16", "int32", "int64"),
    FLOATING: ("float16", "bfloat16", "float32", "float64"),
    COMPLEX: ("complex64", "complex128"),
}
_ALIASES = {
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
}
NAMED_DTYPES: dict[str, DType] = {name: getattr(paddle, name) for names in _KINDS.values() for name in names}
NAMED_DTYPES.update({alias: NAMED_DTYPES[name] for alias, name in _ALIASES.items()})

_KIND_OF = {NAMED_DTYPES[name]: kind for kind, names in _KINDS.items() for name in names}
# Hashing or comparing a Paddle dtype costs as much as a small operation; a tensor's dtype is a singleton.
_KIND_OF_SINGLETON = {id(dtype): kind for dtype, kind in _KIND_OF.items()}


def is_tensor(value: Any) -> bool:
    return isinstance(value, TENSOR_TYPES)


def kind(dtype: DType) -> int:
    """BOOL, INTEGER, FLOATING or COMPLEX; a later kind can hold an earlier one."""
    found = _KIND_OF_SINGLETON.get(id(dtype))
    return _KIND_OF[dtype] if found is None else found


def dtype_name(dtype: DType) -> str:
    return str(dtype).removeprefix("paddle.")


def default_dtype() -> DType:
    return NAMED_DTYPES[paddle.get_default_dtype()]


def real_dtype(dtype: DType) -> DType:
    if kind(dtype) != COMPLEX:
        return dtype
    return paddle.float64 if dtype == paddle.complex128 else paddle.float32


def complex_dtype(dtype: DType) -> DType:
    return paddle.complex128 if dtype in (paddle.float64, paddle.complex128) else paddle.complex64


def conjugate(tensor: Tensor) -> Tensor:
    return paddle._C_ops.conj(tensor) if kind(tensor.dtype) == COMPLEX else tensor


def cast(tensor: Tensor, dtype: DType) -> Tensor:
    """The tensor itself where it has that dtype already."""
    current = tensor.dtype
    if current is dtype:
        return tensor
    source, target = _KIND_OF_SINGLETON.get(id(current)), _KIND_OF_SINGLETON.get(id(dtype))
    if source is None or target is None:
        if current == dtype:
            return tensor
        source, target = kind(current), kind(dtype)
    if source == COMPLEX and target != COMPLEX:
        if target == BOOL:
            return paddle.logical_or(cast(paddle.real(tensor), dtype), cast(paddle.imag(tensor), dtype))
        real = paddle.real(tensor)  # a view
        return paddle._C_ops.assign(real) if real.dtype == dtype else cast(real, dtype)
    result = paddle._C_ops.cast(tensor, dtype)
    if target < FLOATING:
        result.stop_gradient = True
    return result
