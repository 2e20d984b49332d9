"""`x += y`, and subscripts and attributes as targets: torch's meaning for a tensor, Python's for anything else."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from paddle.pir import Value

from .. import attr
from .._core.dtypes import TENSOR_TYPES, Tensor
from .._core.factories import from_array
from .._core.grads import assign_grad
from .._core.indexing import get_item, set_item
from .._core.registry import FUNCTIONS, METHODS
from .._core.writes import assign_data
from .operators import ARITHMETIC, BINARY, OPERANDS, binary


def _augmented(name: str) -> Callable[[Any, Any], Any]:
    pythons, torchs = getattr(operator, f"i{name}"), METHODS.get(f"{ARITHMETIC[name]}_")

    def call(target: Any, value: Any, /) -> Any:
        # An open size is a subclass of the traced value, and a number.
        if torchs and (isinstance(target, Tensor) or type(target) is Value):
            if isinstance(value, OPERANDS):
                return torchs(target, value)
            if isinstance(value, np.ndarray):
                return torchs(target, from_array(value))
        return pythons(target, value)

    return call


AUGMENTED = {f"i{name}": _augmented(name) for name in ARITHMETIC}


class at:
    """`at(x)[i]` and `at(x).name`, to read or assign."""

    __slots__ = ("__held",)

    def __init__(self, held: Any, /) -> None:
        _hold(self, held)

    def __getitem__(self, index: Any) -> Any:
        held = _held(self)
        return get_item(held, index) if isinstance(held, TENSOR_TYPES) else held[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(held := _held(self), TENSOR_TYPES):
            set_item(held, index, value)
        else:
            held[index] = value

    def __getattribute__(self, name: str) -> Any:
        held = _held(self)
        if name in attr.__all__:
            return getattr(attr, name)(held)
        if name in METHODS and isinstance(held, TENSOR_TYPES):
            return functools.partial(METHODS[name], held)
        if name in BINARY and isinstance(held, TENSOR_TYPES):
            function, reflected = BINARY[name]
            return functools.partial(binary(None, FUNCTIONS[function], reflected), held)
        return getattr(held, name)

    def __setattr__(self, name: str, value: Any) -> None:
        held = _held(self)
        if isinstance(held, Tensor) and name == "data":
            assign_data(held, value)
        elif isinstance(held, Tensor) and name == "grad":
            assign_grad(held, value)
        elif isinstance(held, Tensor) and name in ("real", "imag"):
            METHODS["copy_"](getattr(attr, name)(held), value)
        else:
            setattr(held, name, value)


class _Updated:
    """The left operand of an augmented assignment."""

    def __init__(self, value: Any) -> None:
        self.value = value


for _name, _function in AUGMENTED.items():
    setattr(_Updated, f"__{_name}__", lambda self, other, function=_function: function(self.value, other))


class update(at):
    """`update(x)[i] += y` and `update(x).name += y`, with `x` evaluated once."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        return _Updated(at.__getitem__(self, index))

    def __getattribute__(self, name: str) -> Any:
        return _Updated(at.__getattribute__(self, name))


_slot = vars(at)["_at__held"]
_hold, _held = _slot.__set__, _slot.__get__
