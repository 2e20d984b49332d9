"""Subclasses of `torch.Tensor`. An instance is a Paddle tensor, and a view of the one that it was made from."""

from __future__ import annotations

import copy
import functools
import itertools
import weakref
from typing import Any

import paddle
from paddle.base.core import VarDesc

from .. import _functions as ops
from .. import method as methods
from .._core import aliases, meta, overriding, readers
from .._core.dtypes import FLOATING, Tensor, default_dtype, kind
from .._core.errors import refuse
from .._core.grads import SPARSE_FORM, SPARSE_GRAD, TRAINABLE_GRAD
from .._core.registry import METHODS, RUNTIME, Operation, register
from .._core.writes import take_history
from . import aten_calls, operators, reads, replaced

# The runtime needs the first three on the way to an override, and `reads.py` sees to the others.
_NEVER_OVERRIDDEN = {"data_ptr", "__init__", "__deepcopy__", "__len__", "dim", "ndimension"}
# Converted code keeps these as methods, so an override can tell them from the functions, as torchvision's does.
_APART_FROM_FUNCTIONS = ("clone", "detach")
BOOKKEEPING = aliases.BOOKKEEPING | {
    "_gradient_hooks",
    "_accumulation_hooks",
    "_retains_grad",
    SPARSE_FORM,
    SPARSE_GRAD,
    TRAINABLE_GRAD,
}
_serial_numbers = itertools.count()


@overriding.unseen
def _on_memory_of(cls: type, data: Tensor) -> Any:
    if not (isinstance(cls, type) and issubclass(cls, Tensor)):
        raise TypeError(f"{cls!r} is not a subclass of Tensor")
    if cls is not Tensor and not cls.__module__.startswith(f"{RUNTIME}.nn."):
        overriding.start()
        reads.show_reads_of(cls)
    tensor = Tensor.__new__(cls)
    # Paddle's optimizers and exporter tell parameters apart by name.
    name = f"{cls.__name__.lower()}_{next(_serial_numbers)}.rt"
    Tensor.__init__(tensor, VarDesc.VarType.FP32, [], name, VarDesc.VarType.DENSE_TENSOR, True)
    tensor._set_impl(aliases.detached(data))
    if data._torch_layout:
        tensor._torch_layout = data._torch_layout
    tensor.stop_gradient = True
    return tensor


def viewed_as(tensor: Tensor, cls: Any) -> Any:
    with overriding.suspended():
        result = _on_memory_of(Tensor if cls == Tensor else cls, tensor)
        result.persistable = False
        if meta.is_meta(tensor):
            result.stop_gradient = tensor.stop_gradient
            return result
        view = aliases.viewed(tensor, aliases.whole_view)
        if not view.stop_gradient:
            take_history(result, view, aliases.native_detach(tensor))
        if view is not tensor:  # the result takes its place among the views
            result._link = vars(view).pop("_link")
            result._link.entry.view = weakref.ref(result)
        return result


register("as_subclass", viewed_as, function=False)


@overriding.unseen
def make_subclass(cls: type, data: Tensor, require_grad: bool = False) -> Any:
    """A new leaf of class `cls` on the memory of `data`."""
    if not isinstance(data, paddle.Tensor):
        raise TypeError(f"{cls.__name__} expects a Tensor, but got {type(data).__name__}")
    if require_grad and kind(data.dtype) < FLOATING:
        raise RuntimeError("requires_grad=True needs a floating or complex dtype")
    tensor = _on_memory_of(cls, data)
    tensor.stop_gradient = not require_grad
    return tensor


def make_wrapper_subclass(
    cls: type,
    size: Any,
    strides: Any = None,
    storage_offset: Any = None,
    memory_format: Any = None,
    dtype: Any = None,
    layout: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
) -> Any:
    """It has no memory, so the options about memory describe nothing, and a call that is not handed over raises."""
    if not hasattr(cls, "__torch_dispatch__"):
        raise TypeError(f"{cls.__name__} must define __torch_dispatch__")
    if requires_grad:
        refuse("Tensor._make_wrapper_subclass", "a wrapper has no gradient here; use _make_subclass")
    tensor = _on_memory_of(cls, meta.empty(size, dtype or default_dtype()))
    tensor._wrapped_device = ops.device(device or "cpu")
    return tensor


def _as_instances(value: Any, cls: type) -> Any:
    if isinstance(value, (list, tuple)) and any(isinstance(each, Tensor) for each in value):
        return getattr(value, "_make", type(value))(_as_instances(each, cls) for each in value)
    is_other = isinstance(value, Tensor) and not isinstance(value, cls) and value.is_dense()
    return viewed_as(value, cls) if is_other else value


@functools.cache
def unwrapped_reads() -> frozenset[Any]:
    """Their results are tensors that exist already, and keep their class."""
    return frozenset(readers.reader(name).__get__ for name in ("grad", "_base"))


def own_attributes(tensor: Tensor) -> dict[str, Any]:
    return {name: value for name, value in vars(tensor).items() if name not in BOOKKEEPING}


def rebuild(cls: Any, data: Tensor, requires_grad: bool, attributes: dict[str, Any]) -> Any:
    tensor = make_subclass(cls, data, requires_grad)
    vars(tensor).update(attributes)
    return tensor


def _rebuild_wrapper(cls: Any, shape: Any, dtype: Any, attributes: dict[str, Any]) -> Any:
    return rebuild(cls, meta.empty(shape, dtype), False, attributes)


class Subclass(paddle.Tensor):
    """What takes the place of `torch.Tensor` among the bases of a class."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    @classmethod
    def __torch_function__(cls, func: Operation, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if not all(issubclass(cls, each) for each in types):
            return NotImplemented
        result = overriding.disabled(func, types, args, kwargs)
        return result if func in unwrapped_reads() else _as_instances(result, cls)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._has_dispatch = hasattr(cls, "__torch_dispatch__")
        if cls._has_dispatch and not overriding.is_defined_by_program(cls.__mro__, "__torch_function__"):
            cls.__torch_function__ = staticmethod(overriding.disabled)  # type: ignore[method-assign]

    _make_subclass = staticmethod(make_subclass)
    _make_wrapper_subclass = staticmethod(make_wrapper_subclass)
    _dispatch = aten_calls.dispatch

    @overriding.unseen
    def __reduce_ex__(self, protocol: Any) -> Any:
        if overriding.is_wrapper(self):
            return _rebuild_wrapper, (type(self), tuple(self.shape), self.dtype, own_attributes(self))
        return rebuild, (type(self), aliases.detached(self), not self.stop_gradient, own_attributes(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        make, arguments = Subclass.__reduce_ex__(self, 4)
        return memo.setdefault(id(self), make(*copy.deepcopy(arguments, memo)))


def _asking_first(member: Operation, func: Operation | None = None) -> Operation:
    """`func` is what an override sees, and may look up in its tables."""

    @functools.wraps(member)
    def method(*args: Any, **kwargs: Any) -> Any:
        result = overriding.take_over(func or method, args, kwargs)
        return member(*args, **kwargs) if result is NotImplemented else result

    return method


@functools.cache
def as_method(name: str) -> Operation:
    """`torch.Tensor.NAME`."""
    return _asking_first(overriding.unseen(METHODS[name])) if name in _APART_FROM_FUNCTIONS else METHODS[name]


def _make_members_overridable() -> None:
    """Converted code calls the other members of Paddle's tensor through `method`."""
    for name in _APART_FROM_FUNCTIONS:
        METHODS[name] = as_method(name)
        vars(methods).pop(name, None)  # so that it is made again
    for name in (replaced.REPLACED.keys() | operators.MISSING.keys()) - _NEVER_OVERRIDDEN:
        if callable(member := vars(Tensor)[name]):
            setattr(Tensor, name, asking := _asking_first(member, METHODS.get(name)))
            asking.__name__ = name
    for name in readers.VIEWS:
        setattr(Tensor, name, readers.reader(name))


overriding.on_first_use.append(_make_members_overridable)
