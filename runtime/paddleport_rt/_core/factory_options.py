"""The options of every function that makes a new tensor: `device=`, `requires_grad=`, `out=` and the rest."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle

from . import higher_order, layouts, meta, overriding, sure_strides
from .constants import preserve_format
from .devices import chosen_default, device_of, names_meta, to_place
from .dtypes import FLOATING, Tensor, kind
from .errors import refuse
from .factories import checked_dtype
from .moves import moved
from .new_memory import write_out
from .places import ONLY_CPU, call_on
from .registry import INTERNAL_FORMS, Operation, register
from .sparse_operand import SparseOperand

_PUBLIC_FORMS: dict[Operation, Operation] = {}  # what a mode compares with


def _made_on(device: Any, function: Operation, args: Any, kwargs: dict[str, Any]) -> Tensor:
    if device is None or not paddle.in_dynamic_mode():
        return function(*args, **kwargs)
    if names_meta(device):
        return meta.shapes_of_call(function, args, kwargs)
    return moved(call_on(to_place(device), function, args, kwargs), device)


def _call_with_options(
    function: Operation,
    args: Any,
    /,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool | None = False,
    layout: Any = None,
    out: Tensor | None = None,
    names: Any = None,
    pin_memory: bool | None = False,  # it changes only the speed of transfers
    memory_format: Any = None,
    **kwargs: Any,
) -> Tensor:
    if names is not None:
        refuse(f"torch.{function.__name__}", "Paddle has no named tensors")
    if layout is not None and "strided" not in str(layout):
        refuse(f"torch.{function.__name__}", f"cannot make a tensor with layout {layout}; call to_sparse() on it")
    if dtype is not None or out is not None:
        kwargs["dtype"] = checked_dtype(out.dtype if dtype is None and out is not None else dtype)
    result = _made_on(device_of(out) if device is None and out is not None else device, function, args, kwargs)
    if memory_format is not None:
        layouts.pointwise(result, *args[:1], memory_format=memory_format)
    if out is not None:
        result = write_out(out, result)
    if requires_grad:
        if kind(result.dtype) < FLOATING:
            raise RuntimeError("requires_grad=True needs a floating or complex dtype")
        result.stop_gradient = False
        higher_order.expect()
    return result


def with_options(function: Operation, *, like: bool = False) -> Operation:
    """Add `device=`, `requires_grad=`, `out=` and the rest to a function that takes `dtype=`.

    With `like`, the first argument is a tensor whose device is the default.
    """

    keeps_layout = function.__name__.endswith("_like")

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        if overriding.in_use and not like and overriding.state.modes:
            result = overriding.answer(_PUBLIC_FORMS.get(call, call), args, kwargs)
            if result is not NotImplemented:
                return result
        if keeps_layout and args and getattr(args[0], "_torch_layout", None):
            kwargs.setdefault("memory_format", preserve_format)
        if not kwargs or kwargs.get("device") is None:
            if not like:
                if (default := chosen_default()) is not None:
                    kwargs["device"] = default
            elif isinstance(source := args[0] if args else kwargs.get("input"), SparseOperand):
                return source._take_over(function.__name__, args, kwargs)
            elif meta.is_meta(source) or not ONLY_CPU:
                kwargs["device"] = device_of(source)
        return _call_with_options(function, args, **kwargs) if kwargs else function(*args)

    return call


def factory(name: str = "") -> Callable[[Operation], Operation]:
    """Register a function that makes a tensor: `new_NAME` as a method, any other as `torch.NAME`."""

    def decorate(definition: Operation) -> Operation:
        own = definition.__name__ = name or definition.__name__
        method = own.startswith("new")
        implementation = with_options(definition, like=method or own.endswith("_like"))
        if own in sure_strides.FACTORIES:
            INTERNAL_FORMS[own] = implementation
        public = sure_strides.noting_strides(implementation) if own in INTERNAL_FORMS else implementation
        _PUBLIC_FORMS[implementation] = public
        register(own, public, function=not method, method=method)
        return implementation

    return decorate
