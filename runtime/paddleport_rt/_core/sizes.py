"""`torch.Size`, a tuple. Paddle's own shape is a list."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .dims import as_int


class _SizeType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return type(instance) in (cls, paddle.Size)


class Size(tuple[int, ...], metaclass=_SizeType):
    __slots__ = ()

    def __new__(cls, sizes: Any = ()) -> Size:
        return super().__new__(cls, sizes if type(sizes) is paddle.Size else map(as_int, sizes))

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Size(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Any:
        return Size((*self, *other)) if isinstance(other, (tuple, paddle.Size)) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return Size((*other, *self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return Size(super().__mul__(times))

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"
