"""`method.NAME(x, ...)` is `x.NAME(...)`: torch's method on a tensor, and any other object's own."""

from __future__ import annotations

from typing import Any

from ._core.dtypes import TENSOR_TYPES
from ._core.errors import unsupported
from ._core.registry import DEFINITIONS, METHODS, Operation, after_failure


def __getattr__(name: str) -> Operation:
    if name.startswith("__"):
        raise AttributeError(name)
    on_tensor = METHODS.get(name) or unsupported(f"torch.Tensor.{name}", "it has no counterpart here")
    definition = DEFINITIONS.get(on_tensor)

    def call(*args: Any, **kwargs: Any) -> Any:
        if not isinstance(args[0], TENSOR_TYPES):
            return getattr(args[0], name)(*args[1:], **kwargs)
        if kwargs or definition is None:
            return on_tensor(*args, **kwargs)
        try:  # with no keywords to read, the operation's own wrapper would only cost a call
            return definition(*args)
        except Exception as error:
            return after_failure(error, on_tensor, args, kwargs)

    globals()[name] = call
    return call
