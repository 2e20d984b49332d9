"""`torch.ops.aten`: the operators that have a public operation of the same name."""

from __future__ import annotations

from .._core.registry import FUNCTIONS
from .._tensor.aten_operators import NOT_IN_PYTHON, Operator, named, operator

__all__ = [name for name in FUNCTIONS if not name.startswith("_")] + [*NOT_IN_PYTHON]


def __getattr__(name: str) -> Operator:
    if name.startswith("__"):
        raise AttributeError(name)
    named.add(name)
    return operator(name)
