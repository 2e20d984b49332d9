"""Moving a module's tensors to another dtype or device."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import paddle
from paddle.nn import Layer

from .... import _functions as ops
from .... import method
from ...._core.dtypes import FLOATING, NAMED_DTYPES, DType, Tensor, kind
from ...._core.errors import refuse
from ...._core.factories import destination
from ...._core.grads import assign_grad
from ...._core.new_memory import replace_memory
from ...parameter import is_lazy
from .tree import TreeMixin

Self = TypeVar("Self", bound="ConversionMixin")


def _convert_in_place(tensor: Tensor, convert: Callable[[Tensor], Tensor]) -> None:
    """The tensor stays the same object, because optimizers and tied layers hold on to it."""
    with paddle.no_grad():
        converted = convert(tensor.detach() if is_lazy(tensor) else tensor)
    if converted is not tensor:
        replace_memory(tensor, converted)


class ConversionMixin(TreeMixin):
    def _apply(self: Self, fn: Callable[..., Tensor], recurse: Any = True, *layer_arguments: Any) -> Self:
        if layer_arguments:  # a plain Paddle parent calls with (func, device, dtype, blocking, include_sublayers)
            device, (dtype, blocking, _) = recurse, layer_arguments
            return self._apply(lambda t: fn(t, device, dtype if kind(t.dtype) >= FLOATING else None, blocking))
        for child in self.children() if recurse else ():
            ConversionMixin._apply(child, fn) if type(child)._apply is Layer._apply else child._apply(fn)
        for parameter in self._parameters.values():
            if parameter is not None:
                gradient = parameter.grad
                _convert_in_place(parameter, fn)
                if gradient is not None and not gradient.is_dense():
                    assign_grad(parameter, fn(gradient))
                elif gradient is not None:
                    _convert_in_place(gradient, fn)
                    parameter.grad_ = gradient
        for name, buffer in self._buffers.items():
            if is_lazy(buffer):
                _convert_in_place(buffer, fn)
            elif buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def to(
        self: Self,
        *args: Any,
        device: Any = None,
        dtype: Any = None,
        tensor: Tensor | None = None,
        non_blocking: bool = False,
        memory_format: Any = None,
    ) -> Self:
        dtype = NAMED_DTYPES[dtype] if isinstance(dtype, str) else dtype  # Paddle's code passes names
        device, dtype = destination((*args, tensor), device, dtype)
        if dtype is not None and kind(dtype) < FLOATING:
            raise TypeError(f"a module can be cast to a floating or complex dtype, not to {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            if device is not None:
                tensor = method.to(tensor, device=device, non_blocking=non_blocking)
            if memory_format is not None and tensor.ndim in (4, 5):
                tensor = method.to(tensor, memory_format=memory_format)
            return tensor if dtype is None or kind(tensor.dtype) < FLOATING else method.to(tensor, dtype)

        return self._apply(convert)

    def to_empty(self: Self, *, device: Any, recurse: bool = True) -> Self:
        return self._apply(lambda tensor: ops.empty_like(tensor, device=device), recurse=recurse)

    def type(self: Self, dst_type: Any) -> Self:
        return self._apply(lambda tensor: method.type(tensor, dst_type))

    def float(self: Self) -> Self:
        return self._apply(_floats_to(paddle.float32))

    def double(self: Self) -> Self:
        return self._apply(_floats_to(paddle.float64))

    def half(self: Self) -> Self:
        return self._apply(_floats_to(paddle.float16))

    def bfloat16(self: Self) -> Self:
        return self._apply(_floats_to(paddle.bfloat16))

    def cpu(self: Self) -> Self:
        return self._apply(method.cpu)

    def cuda(self: Self, device: Any = None) -> Self:
        return self._apply(lambda tensor: method.cuda(tensor, device))

    def xpu(self: Self, device: Any = None) -> Self:
        refuse("torch.nn.Module.xpu", "torch's xpu is an Intel GPU, for which Paddle has no device")

    def share_memory(self: Self) -> Self:
        return self._apply(method.share_memory_)


def _floats_to(dtype: DType) -> Callable[[Tensor], Tensor]:
    return lambda tensor: method.to(tensor, dtype) if kind(tensor.dtype) == FLOATING else tensor
