"""A tensor's storage, as far as programs use it to ask whether tensors share memory."""

from __future__ import annotations

from typing import Any

from .._core import aliases
from .._core.dtypes import Tensor
from .._core.errors import unsupported
from .._core.registry import op


class Storage:
    def __init__(self, tensor: Tensor, unit: int) -> None:
        # The owner, because Paddle's expand is a copy that stands for a view.
        self._owner, self._unit = aliases.ancestry(tensor)[0], unit

    @property
    def device(self) -> Any:
        return self._owner.device

    def data_ptr(self) -> int:
        return self._owner.data_ptr() - self._owner.offset if self.nbytes() else 0

    def nbytes(self) -> int:
        owner = self._owner
        last = sum((size - 1) * step for size, step in zip(owner.shape, owner.strides))
        return 0 if 0 in owner.shape else owner.offset + (last + 1) * owner.itemsize

    def element_size(self) -> int:
        return self._unit

    def size(self) -> int:
        return self.nbytes() // self._unit

    __len__ = size

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return unsupported(f"torch.UntypedStorage.{name}", "Paddle has no storage objects; work on the tensor")


@op(function=False)
def untyped_storage(input: Tensor) -> Storage:
    return Storage(input, 1)


@op(function=False)
def storage(input: Tensor) -> Storage:
    return Storage(input, input.itemsize)
