"""A tensor's storage: a flat view of all the memory that it lies in."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .. import method
from .._core import aliases, meta
from .._core.devices import device_of
from .._core.dtypes import Tensor, default_dtype
from .._core.errors import unsupported
from .._core.registry import op


class Storage:
    dtype: Any = None

    def __init__(
        self, data: Any = 0, *, wrap_storage: Any = None, dtype: Any = None, device: Any = None, _internal: bool = False
    ) -> None:
        """`data` is a size or a sequence of values. `_internal` only silences a warning of torch's."""
        self.dtype = dtype or self.dtype or default_dtype()
        make = ops.zeros if isinstance(data, int) else ops.tensor
        self._owner = make(data, dtype=self.dtype, device=device) if wrap_storage is None else wrap_storage._owner

    @classmethod
    def _of(cls, tensor: Tensor, dtype: Any) -> Any:
        storage = cls.__new__(cls)
        # Use the base tensor, because an expanded tensor is a copy in Paddle and has other memory.
        storage._owner, storage.dtype = aliases.ancestry(tensor)[0], dtype
        return storage

    @classmethod
    def from_buffer(
        cls, buffer: Any, byte_order: str = "native", count: int = -1, offset: int = 0, dtype: Any = None
    ) -> Any:
        dtype = dtype or cls.dtype
        raw = np.frombuffer(buffer, np.uint8, count * dtype.itemsize if count >= 0 else -1, offset)
        raw = raw.reshape(-1, dtype.itemsize)[:, :: -1 if byte_order == "big" else 1].flatten()
        return cls._of(ops.from_numpy(raw), dtype if issubclass(cls, TypedStorage) else paddle.uint8)

    def as_tensor(self) -> Tensor:
        owner = self._owner.detach()
        flat = ops.as_strided(owner, [self.nbytes() // owner.itemsize], [1], 0)
        return flat if flat.dtype == self.dtype else method.view(flat, self.dtype)

    @property
    def device(self) -> Any:
        return device_of(self._owner)

    @property
    def is_cuda(self) -> bool:
        return self._owner.is_cuda

    def data_ptr(self) -> int:
        return self._owner.data_ptr() - self._owner.offset if self.nbytes() and not meta.is_meta(self._owner) else 0

    def nbytes(self) -> int:
        owner = self._owner
        if meta.is_meta(owner):
            return owner.nbytes
        last = sum((size - 1) * step for size, step in zip(owner.shape, owner.strides))
        return 0 if 0 in owner.shape else owner.offset + (last + 1) * owner.itemsize

    def element_size(self) -> int:
        return self.dtype.itemsize

    def size(self) -> int:
        return self.nbytes() // self.dtype.itemsize

    __len__ = size

    def tolist(self) -> list[Any]:
        return method.tolist(self.as_tensor())

    def __iter__(self) -> Any:
        return iter(self.tolist())

    def __getitem__(self, index: int) -> Any:
        return method.item(ops.select(self.as_tensor(), 0, index))

    def __setitem__(self, index: int, value: Any) -> None:
        ops.fill_(ops.select(self.as_tensor(), 0, index), value)

    def fill_(self, value: Any) -> Storage:
        ops.fill_(self.as_tensor(), value)
        return self

    def copy_(self, source: Storage, non_blocking: bool | None = None) -> Storage:
        method.copy_(self.as_tensor(), source.as_tensor())
        return self

    def clone(self) -> Storage:
        return self._of(ops.clone(self.as_tensor()), self.dtype)

    def cpu(self) -> Storage:
        return self._of(method.cpu(self.as_tensor()), self.dtype)

    def untyped(self) -> UntypedStorage:
        return UntypedStorage._of(self._owner, paddle.uint8)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_owner":
            raise AttributeError(name)
        return unsupported(f"torch.UntypedStorage.{name}", "Paddle has no storage objects; work on the tensor")


class UntypedStorage(Storage):
    dtype = paddle.uint8


class _OfDtype(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        dtype = cls.dtype  # type: ignore[attr-defined]
        return issubclass(type(instance), TypedStorage) and dtype in (None, instance.dtype)


class TypedStorage(Storage, metaclass=_OfDtype):
    pass


@op(function=False)
def untyped_storage(input: Tensor) -> Storage:
    return UntypedStorage._of(input, paddle.uint8)


@op(function=False)
def storage(input: Tensor) -> Storage:
    return TypedStorage._of(input, input.dtype)
