"""The members of Paddle's tensor that torch's lacks. Programs probe for such names, and use them for their own tags."""

from __future__ import annotations

from typing import Any

from paddle.base.framework import EagerParamBase

from .._core.registry import METHODS

# Those of Paddle's members that torch has too, and that are no operation of the runtime.
_ALSO_IN_TORCH = {
    "T", "data", "device", "dtype", "eig", "grad", "grad_fn", "imag", "is_cuda", "is_leaf", "is_sparse",
    "is_sparse_csr", "itemsize", "layout", "lstsq", "mT", "name", "ndim", "real", "requires_grad", "shape", "solve",
    "to_sparse_csr",
}  # fmt: skip
# Paddle's own code may call these on a parameter.
_CALLED_BY_PADDLE = {"cast", "cast_", "flatten_", "mod", "put_along_axis", "reshape_", "scale_", "take_along_axis"}

# Read before the runtime or the program adds anything.
_PUBLIC = {name: getattr(EagerParamBase, name) for name in dir(EagerParamBase) if not name.startswith("_")}


def is_paddle_only(name: str) -> bool:
    return name in _PUBLIC and name not in METHODS and name not in _ALSO_IN_TORCH


def paddle_only_members() -> dict[str, Any]:
    return {name: member for name, member in _PUBLIC.items() if is_paddle_only(name)}


class _Absent:
    """Hides an inherited member. An attribute of the instance with the same name still shows."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: type) -> Any:
        raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}; call paddle.{self.name}")


def hide_functions(owner: type) -> None:
    """Paddle attaches most of its functions to tensors, such as `rank` and `scale`. A subclass can do without."""
    for name, member in _PUBLIC.items():
        is_function = str(getattr(member, "__module__", "")).startswith("paddle.tensor.")
        if is_function and is_paddle_only(name) and name not in _CALLED_BY_PADDLE:
            setattr(owner, name, _Absent(name))
