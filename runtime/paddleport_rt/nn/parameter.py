"""Parameters and buffers, including those whose shape is not known yet."""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle.base.framework import EagerParamBase

from .. import _functions as ops
from .._core import overriding
from .._core.devices import device_of
from .._core.dtypes import Tensor
from .._tensor.paddle_only import hide_functions
from .._tensor.subclasses import Subclass, make_subclass, own_attributes

__all__ = [
    "Buffer",
    "Parameter",
    "UninitializedBuffer",
    "UninitializedParameter",
    "UninitializedTensorMixin",
    "is_lazy",
]


class _ParameterType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        if cls is not Parameter:
            return type.__instancecheck__(cls, instance)
        # The parameters of plain Paddle layers count too.
        return isinstance(instance, EagerParamBase) or (
            isinstance(instance, Subclass) and "_is_param" in vars(instance)
        )


class Parameter(EagerParamBase, Subclass, metaclass=_ParameterType):
    """A tensor that a module registers and trains. It shares memory with `data`."""

    # What Paddle's optimizers read. They stand on the class so that `vars(parameter)` is the user's alone.
    regularizer = do_model_average = _init_func = _init_op_creator = None
    need_clip = _is_param = True
    is_distributed = False

    @functools.cached_property
    def optimize_attr(self) -> dict[str, float]:
        return {"learning_rate": 1.0}

    # As in torch, all the work is in __new__: that is the method which subclasses override.
    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Any:
        if cls is Parameter and overriding.overrides(data):  # as in torch, it keeps its class
            parameter = make_subclass(type(data), data, requires_grad)
            vars(parameter).update(own_attributes(data), _is_param=True)
            return parameter
        return make_subclass(cls, ops.empty(0) if data is None else data, requires_grad)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    __setattr__ = Tensor.__setattr__
    __torch_function__: Any = staticmethod(overriding.disabled)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return memo.setdefault(id(self), type(self)(ops.clone(self.detach()), not self.stop_gradient))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Parameter, (self.detach(), not self.stop_gradient), own_attributes(self) or None

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)


hide_functions(Parameter)


class _BufferType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        if cls is Buffer:
            return isinstance(instance, paddle.Tensor) and getattr(instance, "_is_buffer", False)
        return super().__instancecheck__(instance)


class Buffer(metaclass=_BufferType):
    """Marks a tensor so that assigning it to a module registers it as a buffer."""

    persistent: bool

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Any:
        data = ops.empty(0) if data is None else data
        buffer = data.detach()
        buffer.stop_gradient = data.stop_gradient
        buffer.persistent, buffer._is_buffer = persistent, True
        return buffer

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


class UninitializedTensorMixin:
    """A tensor that has a dtype and a device, and gets its shape from `materialize`."""

    cls_to_become: Any

    def materialize(self: Any, shape: Any, device: Any = None, dtype: Any = None) -> None:
        self._set_impl(ops.empty(shape, device=device or device_of(self), dtype=dtype or self.dtype))
        self.__class__ = self.cls_to_become

    @property
    def shape(self) -> Any:
        raise RuntimeError("an uninitialized parameter or buffer has no shape until its lazy module first runs")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    __str__ = __repr__

    def __reduce_ex__(self: Any, protocol: Any) -> Any:
        return type(self), (not self.stop_gradient, None, None)

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return memo.setdefault(id(self), type(self)(not self.stop_gradient, device_of(self), self.dtype))


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    cls_to_become = Parameter

    def __new__(cls, requires_grad: bool = True, device: Any = None, dtype: Any = None) -> Any:
        return make_subclass(cls, ops.empty(0, device=device, dtype=dtype), requires_grad)


class _MaterializedBuffer(paddle.Tensor):
    """An instance of a subclass cannot turn into a plain `paddle.Tensor`, so it turns into this."""


class UninitializedBuffer(UninitializedTensorMixin, _MaterializedBuffer):
    cls_to_become = _MaterializedBuffer

    def __new__(
        cls, requires_grad: bool = False, device: Any = None, dtype: Any = None, persistent: bool = True
    ) -> Any:
        buffer = make_subclass(cls, ops.empty(0, device=device, dtype=dtype), requires_grad)
        buffer.persistent, buffer._is_buffer = persistent, True
        return buffer

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


def is_lazy(param: Any) -> bool:
    return isinstance(param, UninitializedTensorMixin)
