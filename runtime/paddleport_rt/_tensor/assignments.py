"""`x += y`, and subscripts and attributes as targets: torch's meaning for a tensor, Python's for anything else."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from paddle.pir import Value

from .. import attr, method
from .._core import overriding
from .._core.dtypes import TENSOR_TYPES, Tensor
from .._core.grads import assign_grad
from .._core.indexing import get_item, set_item
from .._core.new_memory import assign_data
from .._core.overriding import is_defined_by_program
from .._core.registry import FUNCTIONS, METHODS
from .operators import ARITHMETIC, BINARY, OPERANDS, binary
from .paddle_only import is_paddle_only


def _augmented(name: str) -> Callable[[Any, Any], Any]:
    pythons, torchs = getattr(operator, f"i{name}"), METHODS.get(f"{ARITHMETIC[name]}_")
    with_array = binary(None, FUNCTIONS[ARITHMETIC[name]])

    def call(target: Any, value: Any, /) -> Any:
        # An open size is a subclass of the traced value, and a number.
        if torchs and (isinstance(target, Tensor) or type(target) is Value):
            if isinstance(value, OPERANDS):
                return torchs(target, value)
            if isinstance(value, np.ndarray):  # torch leaves it to NumPy, which makes a new tensor
                return with_array(target, value)
        return pythons(target, value)

    return call


AUGMENTED = {f"i{name}": _augmented(name) for name in ARITHMETIC}
ASSIGNED_MEMBERS = ("data", "grad", "real", "imag")  # which `at` assigns in its own way


def _own_attribute(tensor: Tensor, name: str) -> Any:
    """What the program stored under a name that Paddle uses too."""
    if is_defined_by_program(type(tensor).__mro__, name):
        return getattr(tensor, name)
    if name not in vars(tensor):
        raise AttributeError(f"'Tensor' object has no attribute {name!r}")
    return vars(tensor)[name]


def _subscript(name: str, torchs: Callable[..., Any], tensor: Tensor, *args: Any) -> Any:
    """Where subclasses are in use. An override gets a function that is torch's subscript, and equals the member."""
    if is_defined_by_program(type(tensor).__mro__, name):
        return getattr(tensor, name)(*args)
    return _Subscript(name, torchs)(tensor, *args)


class _Subscript:
    def __init__(self, name: str, torchs: Callable[..., Any]) -> None:
        self.__name__, self._torchs = name, torchs

    def __call__(self, *args: Any) -> Any:
        result = overriding.take_over(self, args, {})
        return self._torchs(*args) if result is NotImplemented else result

    def __eq__(self, other: object) -> bool:
        return getattr(other, "__name__", None) == self.__name__

    def __hash__(self) -> int:
        return hash(getattr(Tensor, self.__name__))


class at:
    """`at(x)[i]` and `at(x).name`, to read or assign."""

    __slots__ = ("__held",)

    def __init__(self, held: Any, /) -> None:
        _hold(self, _held(held) if issubclass(type(held), at) else held)  # `exec` may be given converted text

    def __getitem__(self, index: Any) -> Any:
        held = _held(self)
        if overriding.in_use and isinstance(held, Tensor):
            return _subscript("__getitem__", get_item, held, index)
        return get_item(held, index) if isinstance(held, TENSOR_TYPES) else held[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        held = _held(self)
        if overriding.in_use and isinstance(held, Tensor):
            _subscript("__setitem__", set_item, held, index, value)
        elif isinstance(held, TENSOR_TYPES):
            set_item(held, index, value)
        else:
            held[index] = value

    def __getattribute__(self, name: str) -> Any:
        held = _held(self)
        if name in attr.__all__:
            return getattr(attr, name)(held)
        if overriding.in_use and isinstance(held, Tensor) and is_defined_by_program(type(held).__mro__, name):
            return getattr(held, name)
        if name in METHODS and isinstance(held, TENSOR_TYPES):
            if isinstance(held, Tensor) and name in held.__dict__:  # the program's own attribute hides the method
                return held.__dict__[name]
            return functools.partial(METHODS[name], held)
        if name in BINARY and isinstance(held, TENSOR_TYPES):
            function, reflected = BINARY[name]
            return functools.partial(binary(None, FUNCTIONS[function], reflected), held)
        if is_paddle_only(name) and isinstance(held, Tensor):
            return _own_attribute(held, name)
        return getattr(held, name)

    def __setattr__(self, name: str, value: Any) -> None:
        held = _held(self)
        if isinstance(held, Tensor) and name == "data":
            assign_data(held, value)
        elif isinstance(held, Tensor) and name == "grad":
            assign_grad(held, value)
        elif isinstance(held, Tensor) and name in ("real", "imag"):
            method.copy_(getattr(attr, name)(held), value)
        elif is_paddle_only(name) and isinstance(held, Tensor) and not is_defined_by_program(type(held).__mro__, name):
            vars(held)[name] = value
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
