"""Eager tensors that traced code finds outside its modules, as in a global. Eager kernels crash during a trace."""

from __future__ import annotations

from typing import Any

from .._core.registry import Operation
from .._core.tracing import read_traced
from .._tensor.operators import BINARY
from .roles import OPERATION, PADDLE, role
from .sizes import ValueNeededError

_SPECIAL = "getitem setitem iter neg pos abs invert bool int float"


def _attribute(tensor: Any, name: str) -> Any:
    if name.startswith("__") or (who := role()) == PADDLE:
        return object.__getattribute__(tensor, name)
    if who == OPERATION:  # rewritten code converts each tensor as it loads it
        raise ValueNeededError("this tensor belongs to no module, and cannot be traced here; register it as a buffer")
    return getattr(read_traced(tensor), name)


def _on_traced(name: str) -> Operation:
    return lambda tensor, *args: getattr(read_traced(tensor), name)(*map(read_traced, args))


TENSOR_MEMBERS = {
    "__getattribute__": _attribute,
    **{name: _on_traced(name) for name in (*BINARY, *(f"__{each}__" for each in _SPECIAL.split()))},
}
