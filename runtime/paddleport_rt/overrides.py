"""`torch.overrides`: modes, and letting a library's own functions dispatch to `__torch_function__`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ._core import overriding
from ._core.dtypes import is_tensor
from ._tensor import reads
from ._tensor.subclasses import unwrapped_reads

__all__ = [
    "TorchFunctionMode",
    "get_default_nowrap_functions",
    "handle_torch_function",
    "has_torch_function",
    "has_torch_function_unary",
    "has_torch_function_variadic",
    "is_tensor_like",
]


class TorchFunctionMode:
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        raise NotImplementedError

    def __enter__(self) -> Any:
        overriding.start()
        overriding.state.modes += (self,)
        if overriding.is_defined_by_program(type(self).__mro__, "__torch_function__"):
            reads.count_modes(1)
        return self

    def __exit__(self, *exception: object) -> None:
        overriding.state.modes = overriding.state.modes[:-1]
        if overriding.is_defined_by_program(type(self).__mro__, "__torch_function__"):
            reads.count_modes(-1)


def get_default_nowrap_functions() -> set[Any]:
    return set(unwrapped_reads())


def has_torch_function_unary(value: Any) -> bool:
    return not overriding.state.suspended and overriding.overrides(value)


def has_torch_function(relevant_args: Iterable[Any]) -> bool:
    return any(map(has_torch_function_unary, relevant_args))


def has_torch_function_variadic(*values: Any) -> bool:
    return has_torch_function(values)


def is_tensor_like(inp: Any) -> bool:
    return is_tensor(inp) or hasattr(type(inp), "__torch_function__")


def handle_torch_function(
    public_api: Callable[..., Any], relevant_args: Iterable[Any], *args: Any, **kwargs: Any
) -> Any:
    found = overriding.overriders(tuple(relevant_args), {})
    if (result := overriding.first_answer(found, public_api, args, kwargs)) is NotImplemented:
        raise TypeError(f"no implementation found for '{public_api.__name__}' on types {list(map(type, found))}")
    return result
