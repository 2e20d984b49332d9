"""Adding torch's methods to Paddle's tensor without changing a result that Paddle gives."""

from __future__ import annotations

import functools
from typing import Any

from .._core.dtypes import TENSOR_TYPES
from .._core.registry import METHODS, Operation


def _with_fallback(native: Operation, fallback: Operation) -> Operation:
    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return native(self, *args, **kwargs)
        except Exception:  # Paddle refuses with every type of error; the fallback raises torch's
            pass
        return fallback(self, *args, **kwargs)

    return method


def install_methods() -> None:
    for tensor_type in TENSOR_TYPES:
        for name, implementation in METHODS.items():
            native = getattr(tensor_type, name, None)
            if native is None:
                setattr(tensor_type, name, implementation)
            elif callable(native):
                setattr(tensor_type, name, _with_fallback(native, implementation))
