"""`torch.Tensor` and the typed constructors, such as `FloatTensor`."""

from __future__ import annotations

import types
from typing import Any

import paddle

from .. import _functions as ops
from .._core import readers
from .._core.dtypes import NAMED_DTYPES, TENSOR_TYPES, cast, default_dtype
from .._core.errors import refuse
from .._core.registry import METHODS, RUNTIME
from .._core.sizes import Size
from .._late_ops.storage import Storage
from .._ops.conversions import TYPE_NAMES
from .subclasses import Subclass, as_method, make_subclass, make_wrapper_subclass, viewed_as

_added: set[str] = set()  # the members that the program has given to every tensor


class _TensorType(type):
    dtype: Any
    device: str | None

    def __new__(mcs, name: str, bases: tuple[type, ...], members: dict[str, Any], **options: Any) -> Any:
        if not bases:
            return super().__new__(mcs, name, bases, members)
        if any(type(base) is mcs and base is not Tensor for base in bases):
            raise TypeError("a typed constructor such as FloatTensor is not an acceptable base type")
        # The class has to be one of Paddle's tensors, which `Tensor` itself only stands for.
        bases = tuple(Subclass if base is Tensor else base for base in bases)
        return types.new_class(name, bases, options, lambda namespace: namespace.update(members))

    def __instancecheck__(cls, instance: Any) -> bool:
        if not isinstance(instance, TENSOR_TYPES) or cls is Tensor:
            return isinstance(instance, TENSOR_TYPES)
        return instance.dtype == cls.dtype and instance.is_cuda == (cls.device == "cuda")

    # A program may keep `torch.Tensor` in a variable or a table, and compare it with a tensor's type.
    def __subclasscheck__(cls, subclass: type) -> bool:
        return super().__subclasscheck__(subclass) or (cls is Tensor and issubclass(subclass, TENSOR_TYPES))

    def __eq__(cls, other: object) -> bool:
        return cls is other or (cls is Tensor and other is paddle.Tensor)

    def __hash__(cls) -> int:
        return hash(paddle.Tensor)

    def __getattr__(cls, name: str) -> Any:
        if name in readers.READERS or name in (*readers.VIEWS, *readers.FACTS):
            return readers.reader(name)
        return as_method(name) if name in METHODS else getattr(paddle.Tensor, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if cls is not Tensor:
            super().__setattr__(name, value)
        elif hasattr(paddle.Tensor, name) and name not in _added:
            why = "converted calls and Paddle's own layers do not go through it; call your function where it is needed"
            refuse(f"replacing torch.Tensor.{name}", why)
        else:
            _added.add(name)
            setattr(paddle.Tensor, name, value)

    def __delattr__(cls, name: str) -> None:
        if cls is Tensor and name in _added:
            delattr(paddle.Tensor, name)
        else:
            super().__delattr__(name)

    def __call__(cls, *args: Any, device: Any = None) -> Any:
        dtype, home = (default_dtype(), None) if cls is Tensor else (cls.dtype, cls.device)
        options = {"dtype": dtype, "device": device or home}
        if len(args) == 1 and isinstance(args[0], Storage):
            return args[0]._of(args[0].as_tensor(), options["dtype"]).as_tensor()
        if len(args) == 1 and isinstance(args[0], TENSOR_TYPES):
            return (args[0] if cls is Tensor else cast(args[0], dtype))[...]  # another tensor, on its memory
        if len(args) == 1 and not isinstance(args[0], Size) and hasattr(args[0], "__len__"):
            return ops.as_tensor(args[0], **options)  # an array of the same dtype is shared
        return ops.zeros(*(args or [0]), **options)


class Tensor(metaclass=_TensorType):
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        """For a subclass: the metaclass answers a call of `Tensor` itself."""
        return viewed_as(Tensor(*args, **kwargs), cls)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    _make_subclass = staticmethod(make_subclass)
    _make_wrapper_subclass = staticmethod(make_wrapper_subclass)


Subclass.__new__ = Tensor.__new__  # type: ignore[assignment]


def typed_constructors(device: str) -> dict[str, Any]:
    home = RUNTIME + ".cuda" * (device == "cuda")  # where pickle will look
    members = {"device": device, "is_cuda": device == "cuda", "__module__": home}
    return {
        f"{name}Tensor": _TensorType(f"{name}Tensor", (), {"dtype": NAMED_DTYPES[dtype], **members})
        for name, dtype in TYPE_NAMES.items()
        if "Complex" not in name
    }
