"""A tensor's attributes, as `__torch_function__` sees them: `x.shape` is the call `Tensor.shape.__get__(x)`."""

from __future__ import annotations

import inspect
from typing import Any

from . import overriding
from .dtypes import Tensor

# Their results are views, which take the class of their base.
VIEWS = ("T", "mT", "H", "mH", "data")
FACTS = ("shape", "dtype", "ndim", "device", "is_cuda", "is_meta", "grad", "_base", "requires_grad", "is_leaf")


class Reader(overriding.Asking):
    def __init__(self, name: str, own: Any) -> None:
        self.__name__, self.own = name, own

    def __get__(self, tensor: Any, owner: type | None = None) -> Any:
        if tensor is None:
            return self
        result = overriding.answer(self.__get__, (tensor,), {})
        if result is NotImplemented and self.__name__ in VIEWS and overriding.is_wrapper(tensor):
            return tensor._dispatch(self, (tensor,), {})
        return self.own.__get__(tensor) if result is NotImplemented else result

    def __set__(self, tensor: Any, value: Any) -> None:
        with overriding.suspended():
            self.own.__set__(tensor, value)

    def __delete__(self, tensor: Any) -> None:
        with overriding.suspended():
            self.own.__delete__(tensor)


# One for each name, because overrides compare them and look them up in tables.
READERS: dict[str, Reader] = {}


def reader(name: str) -> Reader:
    if name not in READERS:
        READERS[name] = Reader(name, inspect.getattr_static(Tensor, name))
    return READERS[name]
