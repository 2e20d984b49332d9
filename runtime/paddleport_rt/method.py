"""`method.NAME(x, ...)` is `x.NAME(...)`: torch's method on a tensor, and any other object's own."""

from __future__ import annotations

from typing import Any

from ._core.dtypes import TENSOR_TYPES
from ._core.errors import unsupported
from ._core.registry import METHODS, Operation


def __getattr__(name: str) -> Operation:
    if name.startswith("__"):
        raise AttributeError(name)
    on_tensor = METHODS.get(name) or unsupported(f"torch.Tensor.{name}", "it has no counterpart here")

    def call(receiver: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(receiver, TENSOR_TYPES):
            return on_tensor(receiver, *args, **kwargs)
        return getattr(receiver, name)(*args, **kwargs)

    globals()[name] = call
    return call
