"""New tensors, and writing a whole tensor."""

from __future__ import annotations

import math
import numbers
from typing import Any

import numpy as np

from ..dtypes import HALF, NUMBERS, REALS, Array, converted, get_default_dtype, to_numpy
from ..missing import stop
from ..places import place_of
from ..table import Primitive, check, integer, integers, kernel, public, require, view_kernel
from ..tensor import Tensor, fresh


@kernel(by=None)
def full(shape: Any, value: Any, dtype: Any, place: Any = None) -> Array:
    place_of(place)
    return np.full(integers(shape), converted(np.asarray(value), to_numpy(dtype)))


@kernel(by=None)
def empty(shape: Any, dtype: Any, place: Any = None) -> Array:
    place_of(place)
    return np.zeros(integers(shape), to_numpy(dtype))


@kernel(REALS)
def arange(start: Array, end: Array, step: Array, dtype: Any, place: Any = None) -> Array:
    first, last, stride = start.item(), end.item(), step.item()
    check(stride, "The step of range op should not be 0.")
    count = math.ceil((end - start).item() / stride) if start.dtype.kind == "f" else -((first - last) // stride)
    return converted(first + np.arange(max(count, 0)) * stride, to_numpy(dtype))


@kernel()
def assign(x: Array) -> Array:
    return x


@view_kernel
def assign_out_(x: Tensor, output: Tensor) -> Tensor:
    if x.shape != output.shape or x.dtype is not output.dtype:
        stop("write that changes a tensor's shape or dtype")
    output._values[...] = x._values
    return output


@view_kernel
def fill_(x: Tensor, value: Any) -> Tensor:
    x._values[...] = converted(np.asarray(value), x._values.dtype)
    return x


@public("assign", method=False)
def _assign(x: Tensor, output: Tensor | None = None) -> Tensor:
    if not isinstance(x, Tensor):
        stop("paddle.assign of Python data")
    return assign(x) if output is None else assign_out_(x, output)


@public("copy_", function=False)
def _copy(x: Tensor, other: Tensor, blocking: bool = True) -> Tensor:
    check(isinstance(other, Tensor), "copy_(): argument (position 1) must be Tensor")
    if x.dtype is not other.dtype:
        raise RuntimeError("(PreconditionNotMet) copy_ needs tensors of one dtype")
    if x._is_shared_buffer_with(other) and not (x.is_contiguous() and other.is_contiguous()):
        stop("Tensor.copy_ between strided views of one memory")
    return assign_out_(other, x).detach()


@public("full", method=False, size="shape")
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Tensor:
    if not isinstance(fill_value, (numbers.Number, Tensor)):
        raise TypeError(f"fill_value must be a number or a tensor, not {type(fill_value)}")
    if dtype is None:
        dtype = "bool" if isinstance(fill_value, bool) else "complex128" if isinstance(fill_value, complex) else None
    return full(shape, fill_value._values.item() if isinstance(fill_value, Tensor) else fill_value, dtype)


@public(method=False, input="x")
def full_like(x: Tensor, fill_value: Any, dtype: Any = None) -> Tensor:
    dtype = to_numpy(dtype or x.dtype)
    if dtype.kind != "c" and not isinstance(fill_value, Tensor):
        limits: Any = {"b": None, "f": np.finfo}.get(dtype.kind, np.iinfo)
        low, high = (float(limits(dtype).min), float(limits(dtype).max)) if limits else (0, 1)
        fits = low <= fill_value <= high or not math.isfinite(fill_value)
        check(fits or 0 in x.shape, "The filled value is out of range for target type")
    return _full(x.shape, float(fill_value) if type(fill_value) is int else fill_value, dtype)


def _constant(name: str, value: int) -> None:
    def sized(*args: Any, shape: Any = None, dtype: Any = None, device: Any = None, requires_grad: bool = False) -> Any:
        if args and isinstance(args[0], int):
            shape = args
        elif args:
            shape, dtype = args if args[1:] else (args[0], dtype)
        result = full(shape, value, dtype, device)
        result.requires_grad = requires_grad
        return result

    def new(x: Tensor, *args: Any, dtype: Any = None, **options: Any) -> Tensor:
        if args[1:] and not isinstance(args[0], int):
            raise TypeError(f"new_{name}() takes its sizes as integers or as one sequence")
        return makes(*args, dtype=dtype or x.dtype, **options)

    makes: Primitive = public(name, method=False, size="shape")(sized)
    public(f"new_{name}", function=False, refused="layout")(new)
    public(f"{name}_like", method=False, input="x")(lambda x, dtype=None: full(x.shape, value, dtype or x.dtype))


for _name, _value in (("zeros", 0), ("ones", 1), ("empty", 0)):
    _constant(_name, _value)


@public("arange", method=False)
def _arange(start: Any = 0, end: Any = None, step: Any = 1, dtype: Any = None) -> Tensor:
    ends = [0, start, step] if end is None else [start, end, step]
    if dtype is None and all(np.asarray(each).dtype.kind in "iu" for each in ends):
        dtype = "int64"
    return arange(*(_full([1], each, dtype) for each in ends), dtype)


@public(method=False)
def eye(num_rows: int, num_columns: int | None = None, dtype: Any = None) -> Tensor:
    require("eye", to_numpy(dtype), NUMBERS | HALF)
    return fresh(np.eye(num_rows, num_columns, dtype=to_numpy(dtype)))


@public(method=False)
def linspace(start: float, stop: float, num: int, dtype: Any = None) -> Tensor:
    require("linspace", to_numpy(dtype), REALS)
    ends = converted(np.array([start, stop]), to_numpy(dtype)).tolist()
    return fresh(converted(np.linspace(ends[0], ends[1], integer(num)), to_numpy(dtype)))


@public(method=False)
def to_tensor(data: Any, dtype: Any = None, place: Any = None, stop_gradient: bool = True) -> Tensor:
    if not isinstance(data, (numbers.Number, np.generic, np.ndarray, list, tuple, Tensor)):
        raise TypeError(f"Can't construct a 'paddle.Tensor' with data type {type(data)}")
    values = np.array(data)
    check(values.dtype.kind in "biufc", "the data must be numbers in nested sequences of equal lengths")
    typed = isinstance(data, (np.ndarray, np.number, Tensor)) or (
        isinstance(data, (list, tuple)) and any(isinstance(each, Tensor) for each in data)
    )
    if dtype is None and not typed:
        default = get_default_dtype()
        wider = {"f": default, "c": np.promote_types(default, np.complex64).name}
        dtype = "int64" if values.dtype == np.int32 else wider.get(values.dtype.kind)
    return Tensor(values if dtype is None else converted(values, to_numpy(dtype)), place, stop_gradient=stop_gradient)
