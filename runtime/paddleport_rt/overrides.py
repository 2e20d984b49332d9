"""`torch.overrides`: letting a library's own functions dispatch to `__torch_function__`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ._core.dtypes import is_tensor

__all__ = [
    "handle_torch_function",
    "has_torch_function",
    "has_torch_function_unary",
    "has_torch_function_variadic",
    "is_tensor_like",
]


def has_torch_function_unary(value: Any) -> bool:
    return hasattr(type(value), "__torch_function__")


def has_torch_function(relevant_args: Iterable[Any]) -> bool:
    return any(map(has_torch_function_unary, relevant_args))


def has_torch_function_variadic(*values: Any) -> bool:
    return has_torch_function(values)


def is_tensor_like(inp: Any) -> bool:
    return is_tensor(inp) or has_torch_function_unary(inp)


def handle_torch_function(
    public_api: Callable[..., Any], relevant_args: Iterable[Any], *args: Any, **kwargs: Any
) -> Any:
    overriders = {type(each): each for each in relevant_args if has_torch_function_unary(each)}
    for each in overriders.values():
        if (result := each.__torch_function__(public_api, tuple(overriders), args, kwargs)) is not NotImplemented:
            return result
    raise TypeError(f"no implementation found for '{public_api.__name__}' on types {list(overriders)}")
