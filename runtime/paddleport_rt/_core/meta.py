"""The `meta` device: tensors that have a shape and a dtype, and no memory.

Paddle's kernels raise on such a tensor, so ordinary calls need no check for it. The failed operation then runs again on
small stand-in tensors, to find the shapes and dtypes of its results.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import paddle
from paddle import _C_ops

from .dtypes import FLOATING, DType, Tensor, kind
from .kernels import map_tensors, tensors_in
from .places import CPU, call_on

# Their results have sizes that depend on the values.
_NEED_VALUES = frozenset(
    {"argwhere", "bincount", "masked_select", "nonzero", "one_hot", "repeat_interleave", "unique", "unique_consecutive"}
)
# These keep the shape, so they run on a single element. Otherwise casting a large model would allocate all its weights.
_CASTS = frozenset({"bfloat16", "clone", "double", "float", "half"})
_RESHAPING_IN_PLACE = frozenset(
    {"as_strided_", "resize_", "resize_as_", "squeeze_", "swapaxes_", "swapdims_", "t_", "transpose_", "unsqueeze_"}
)


class NoValues(NotImplementedError):
    """The values of a meta tensor were asked for."""


class _State(threading.local):
    shapes_only = False  # the values of new tensors will be dropped


state = _State()


def is_meta(value: Any) -> bool:
    return isinstance(value, Tensor) and value.data_ptr() is None and value.is_dense()


def empty(shape: Sequence[int], dtype: DType) -> Tensor:
    tensor = _C_ops.empty([], dtype, CPU)
    inner = tensor.get_tensor()
    inner._set_dims(list(shape))
    inner._clear()
    return tensor


def like(tensor: Tensor, dtype: DType | None = None) -> Tensor:
    result = empty(tensor.shape, tensor.dtype if dtype is None else dtype)
    result.stop_gradient = tensor.stop_gradient or not paddle.is_grad_enabled() or kind(result.dtype) < FLOATING
    return result


def stand_in(shape: Sequence[int], dtype: DType) -> Tensor:
    """One element, seen in any shape. It is valid as an index, a divisor of floats and a probability."""
    if not shape or 0 in shape:
        return _C_ops.full(shape, kind(dtype) >= FLOATING, dtype, CPU)
    return _C_ops.as_strided(stand_in([], dtype), shape, [0] * len(shape), 0)


def no_values(name: str) -> NoReturn:
    raise NoValues(f"Cannot copy out of meta tensor: {name} needs values, and it has none")


def shapes_of_call(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """The function's results as meta tensors. It draws no random numbers."""

    def real(tensor: Tensor) -> Tensor:
        if not is_meta(tensor):
            return tensor
        result = stand_in(tensor.shape, tensor.dtype)
        result.stop_gradient = tensor.stop_gradient
        return result

    outer, state.shapes_only = state.shapes_only, True
    try:
        return map_tensors(like, call_on(CPU, function, *map_tensors(real, (args, kwargs))))
    finally:
        state.shapes_only = outer


def is_among(*values: Any) -> bool:
    return any(map(is_meta, tensors_in(values)))


def call(name: str, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """The result of the operation of this name, where one of its operands is a meta tensor."""
    first: Any = args[0] if args else kwargs.get("input")
    if name == "__setitem__" or (name.endswith("_") and not name.endswith("__")):
        if not is_meta(first):
            no_values(name)
        if name in _RESHAPING_IN_PLACE:
            first._set_impl(shapes_of_call(function, args, kwargs))
        return first
    if name in _CASTS and is_meta(first):
        one = empty([], first.dtype)
        one.stop_gradient = first.stop_gradient
        result = shapes_of_call(function, (one, *args[1:]), kwargs)
        result.get_tensor()._set_dims(first.shape)
        return result
    has_mask = name == "__getitem__" and any(each.dtype == paddle.bool for each in tensors_in(args[1:]))
    if has_mask or name in _NEED_VALUES or (name == "where" and len(args) + len(kwargs) == 1):
        no_values(name)
    result = shapes_of_call(function, args, kwargs)
    return result if tensors_in(result) else no_values(name)


def checked_first(function: Callable[..., Any]) -> Callable[..., Any]:
    """For an operation whose kernel reads its input in several threads, where an error would end the process."""

    @functools.wraps(function)
    def checked(input: Any, *args: Any, **kwargs: Any) -> Any:
        if is_meta(input):
            return call(function.__name__, function, (input, *args), kwargs)
        return function(input, *args, **kwargs)

    return checked
