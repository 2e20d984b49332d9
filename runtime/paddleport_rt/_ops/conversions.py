"""A tensor in another dtype, on another device, or outside Paddle."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle

from .._core import layouts, meta
from .._core.aliases import native_detach, note_unseen_writes, pin
from .._core.constants import preserve_format
from .._core.devices import device_of, is_cuda
from .._core.dtypes import NAMED_DTYPES, DType, Tensor, cast, default_dtype
from .._core.errors import refuse
from .._core.factories import destination
from .._core.moves import moved
from .._core.registry import op
from .._core.sparse_operand import SparseOperand
from .._core.true_views import make_true_views

TYPE_NAMES = {
    "Bool": "bool",
    "Byte": "uint8",
    "Char": "int8",
    "Short": "int16",
    "Int": "int32",
    "Long": "int64",
    "Half": "float16",
    "BFloat16": "bfloat16",
    "Float": "float32",
    "Double": "float64",
    "ComplexFloat": "complex64",
    "ComplexDouble": "complex128",
}
_native_item = paddle.Tensor.item


@op(function=False)
def to(
    input: Tensor,
    *args: Any,
    device: Any = None,
    dtype: Any = None,
    other: Any = None,
    tensor: Any = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: Any = None,
) -> Tensor:
    flags = [each for each in args if isinstance(each, bool)]
    device, dtype = destination((*args, other, tensor), device, dtype)
    result = moved(input, device)
    if dtype is not None and result.dtype is not dtype:
        result = meta.like(result, dtype) if meta.is_meta(result) else cast(result, dtype)
    copy = copy or (memory_format not in (None, preserve_format) and memory_format is not layouts.format_of(input))
    return input.clone() if result is input and (copy or flags[1:] == [True]) else result


def _register_cast(name: str, dtype: DType) -> None:
    op(name=name, function=False)(lambda input, *, memory_format=None: cast(input, dtype))


for _name in ("bool", "short", "int", "long", "half", "bfloat16", "float", "double", "cfloat", "cdouble"):
    _register_cast(_name, NAMED_DTYPES[_name])
_register_cast("byte", paddle.uint8)
_register_cast("char", paddle.int8)


@op(method=False)
def typename(obj: Any) -> str:
    if isinstance(obj, Tensor):
        return type_(obj)
    module = getattr(obj, "__module__", None)
    name = getattr(obj, "__qualname__", None) or getattr(obj, "__name__", type(obj).__name__)
    return name if module in (None, "builtins") else f"{module}.{name}"


@op(name="type", function=False)
def type_(input: Tensor, dtype: Any = None, non_blocking: bool = False) -> Any:
    if dtype is None:
        name = next(name for name, each in TYPE_NAMES.items() if NAMED_DTYPES[each] == input.dtype)
        return f"torch.{'cuda.' * input.is_cuda}{'sparse.' * isinstance(input, SparseOperand)}{name}Tensor"
    if isinstance(dtype, str):
        name = dtype.rpartition(".")[2].removesuffix("Tensor")
        if name not in TYPE_NAMES:
            raise ValueError(f"invalid type: {dtype!r}")
        return to(input, "cuda" if ".cuda." in dtype else "cpu", NAMED_DTYPES[TYPE_NAMES[name]])
    if isinstance(dtype, type) and dtype == Tensor:  # `torch.Tensor` is equal to it
        return cast(input, default_dtype())
    return to(input, getattr(dtype, "device", None), getattr(dtype, "dtype", dtype))


@op(function=False)
def type_as(input: Tensor, other: Tensor) -> Tensor:
    return to(input, other)


@op(function=False)
def cpu(input: Tensor, memory_format: Any = None) -> Tensor:
    return moved(input, "cpu")


@op(function=False)
def cuda(input: Tensor, device: Any = None, non_blocking: bool = False, memory_format: Any = None) -> Tensor:
    return moved(input, "cuda" if device is None else device)


@op(function=False)
def pin_memory(input: Tensor, device: Any = None) -> Tensor:
    """Does nothing: pinning affects only the speed of transfers."""
    return input


@op(function=False)
def numpy(input: Tensor, *, force: bool = False) -> Any:
    if meta.is_meta(input) or (is_cuda(input) and not force):
        raise TypeError(f"can't convert {device_of(input)} device type tensor to numpy; call cpu() first")
    if not force and not input.stop_gradient and paddle.is_grad_enabled():
        raise RuntimeError("this tensor requires grad, so it has no array yet. Write x.detach().numpy().")
    if input.dtype is paddle.bfloat16:
        raise TypeError("Got unsupported ScalarType BFloat16")
    if 0 in input.shape or not input.place.is_cpu_place():
        return input.numpy()
    make_true_views(input)  # writes through the array are not seen
    note_unseen_writes(input)
    return np.from_dlpack(native_detach(pin(input)))


@op(function=False)
def item(input: Tensor) -> Any:
    if not isinstance(input, Tensor):
        refuse("torch.Tensor.item", "a function traced by to_static has no values to read")
    if (count := math.prod(input.shape)) != 1:
        raise RuntimeError(f"a Tensor with {count} elements cannot be converted to Scalar")
    return _native_item(input)


@op(function=False)
def tolist(input: Tensor) -> Any:
    if meta.is_meta(input):
        meta.no_values("tolist")
    return (cast(input, paddle.float32) if input.dtype == paddle.bfloat16 else input).numpy().tolist()
