"""`torch.library`: operators written in Python. Each is an autograd `Function`; rules for compilers are not needed."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

from ._core.dtypes import is_tensor
from ._core.errors import refuse
from ._core.second_order import is_recording
from .autograd.function import Function
from .autograd.grad_mode import no_grad
from .utils._pytree import tree_leaves

__all__ = ["CustomOpDef", "custom_op", "register_autograd", "register_fake", "register_kernel"]

Kernel = Callable[..., Any]
Devices = str | Iterable[str] | None


class CustomOpDef:
    def __init__(self, name: str, fn: Kernel, mutates: bool, device_types: Devices) -> None:
        self._name, self._signature, self._mutates = name, inspect.signature(fn), mutates
        self._kernels: dict[str | None, Kernel] = {}
        self._backward: Kernel | None = None
        self._setup_context: Kernel | None = None
        self.register_kernel(device_types, fn)

    def register_kernel(self, device_types: Devices, fn: Kernel | None = None, /) -> Any:
        if fn is None:
            return functools.partial(self.register_kernel, device_types)
        devices = [device_types] if device_types is None or isinstance(device_types, str) else device_types
        self._kernels.update(dict.fromkeys(devices, fn))
        return fn

    def register_fake(self, fn: Kernel, /) -> Kernel:
        return fn

    def register_autograd(self, backward: Kernel, /, *, setup_context: Kernel | None = None) -> None:
        if self._mutates:
            raise RuntimeError(f"{self._name} writes to its arguments, so it cannot have an autograd formula")
        self._backward, self._setup_context = backward, setup_context

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        tensors = [each for each in tree_leaves(bound.args) if is_tensor(each)]
        device = tensors[0].device.type if tensors else None
        if (kernel := self._kernels.get(device, self._kernels.get(None))) is None:
            raise NotImplementedError(f"Could not run '{self._name}' with arguments from the '{device}' backend")
        if not is_recording(*tensors):
            with no_grad():
                return kernel(*bound.args, **bound.kwargs)
        if self._mutates or len(tensors) != sum(map(is_tensor, bound.args)):
            refuse(self._name, "a custom operator that writes to its inputs, or takes lists of them, has no gradient")
        return self._function(kernel, bound.kwargs).apply(*bound.args)

    def _function(self, kernel: Kernel, options: dict[str, Any]) -> type[Function]:
        name, formula, setup_context = self._name, self._backward, self._setup_context

        class Operator(Function):
            @staticmethod
            def forward(ctx: Any, *inputs: Any) -> Any:
                output = kernel(*inputs, **options)
                if isinstance(output, list):
                    refuse(name, "a custom operator that gives a list has no gradient")
                if setup_context is not None:
                    extra = {"keyword_only_inputs": options} if options else {}
                    setup_context(ctx=ctx, inputs=inputs, output=output, **extra)
                return output

            @staticmethod
            def backward(ctx: Any, *gradients: Any) -> Any:
                if formula is None:
                    raise RuntimeError(f"{name} has no autograd formula; give it one with register_autograd")
                return formula(ctx, *gradients)

        return Operator


_OPERATORS: dict[str, CustomOpDef] = {}


def _find(op: str | CustomOpDef) -> CustomOpDef:
    if isinstance(op, str) and op not in _OPERATORS:
        refuse(op, "only operators that were made by torch.library.custom_op exist here")
    return _OPERATORS[op] if isinstance(op, str) else op


def custom_op(
    name: str,
    fn: Kernel | None = None,
    /,
    *,
    mutates_args: str | Iterable[str],
    device_types: Devices = None,
    schema: str | None = None,
    tags: Any = None,
) -> Any:
    if fn is None:
        return functools.partial(custom_op, name, mutates_args=mutates_args, device_types=device_types)
    _OPERATORS[name] = CustomOpDef(name, fn, bool(mutates_args), device_types)
    return _OPERATORS[name]


def register_kernel(
    op: str | CustomOpDef, device_types: Devices, func: Kernel | None = None, /, *, lib: Any = None
) -> Any:
    return _find(op).register_kernel(device_types, func)


def register_fake(op: Any, func: Kernel | None = None, /, **options: Any) -> Any:
    """Only torch's compiler calls these."""
    return func or (lambda func: func)


def register_autograd(
    op: str | CustomOpDef, backward: Kernel, /, *, setup_context: Kernel | None = None, lib: Any = None
) -> None:
    _find(op).register_autograd(backward, setup_context=setup_context)
