"""`Variable`, which has long been another name for a tensor."""

from __future__ import annotations

from typing import Any

from .._core.dtypes import FLOATING, Tensor, is_tensor, kind

__all__ = ["Variable"]


class _AnyTensor(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return is_tensor(instance)


class Variable(metaclass=_AnyTensor):
    def __new__(cls, data: Tensor, requires_grad: bool = False, volatile: bool = False, name: str | None = None) -> Any:
        if not is_tensor(data):
            raise TypeError(f"Variable wraps a tensor, not {type(data).__name__}")
        if requires_grad and kind(data.dtype) < FLOATING:
            raise RuntimeError("requires_grad=True needs a floating or complex dtype")
        result = data.detach()
        result.requires_grad = bool(requires_grad)
        return result
