"""Putting the added and replaced members on Paddle's tensor."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core import constants
from .._core.device_members import run_members_on_own_card
from .._core.dtypes import TENSOR_TYPES
from .._core.registry import METHODS
from .._core.sizes import Size
from . import default_dtype, operators, paddle_only, replaced, subclasses  # noqa: F401 (they act when they are imported)
from .attributes import add_attributes, dtype_str, named_as_in_torch
from .copy_module import shallow_copy
from .methods import completed
from .numpy_functions import for_numpy, install_ufuncs
from .sending import install_sending


def install() -> None:
    _add_missing_members()
    for name, row in replaced.REPLACED.items():
        setattr(paddle.Tensor, name, row.make(name, getattr(paddle.Tensor, name, None)))
    _complete_traced_values(paddle.pir.Value)
    run_members_on_own_card([*replaced.REPLACED, *METHODS])
    install_ufuncs()
    install_sending()


def _add_missing_members() -> None:
    for owner in TENSOR_TYPES:
        for name, method in METHODS.items():
            if not hasattr(owner, name):
                setattr(owner, name, method)
    for name, method in (operators.MISSING | {"__copy__": shallow_copy}).items():
        setattr(paddle.Tensor, name, method)
    add_attributes()


def _complete_traced_values(owner: Any) -> None:
    """Make traced values accept the same calls as eager tensors."""
    for name in (name for row in replaced.METHODS for name in row.names.split()):
        if (native := getattr(owner, name)) is not METHODS[name]:
            setattr(owner, name, completed(name, native))
    for name in operators.BINARY:
        setattr(owner, name, operators.corrected_operator(name, getattr(owner, name, None), owner))
    for name in operators.UNARY:
        setattr(owner, name, operators.completed_unary(name, getattr(owner, name)))


def top_level_names() -> dict[str, Any]:
    """The names beside torch's functions and dtypes. Some are made from the operations, so they load after them."""
    from .assignments import AUGMENTED, at, update
    from .classes import Tensor, typed_constructors

    named = {name: getattr(constants, name) for name in constants.__all__}
    named |= {name: getattr(math, name) for name in ("e", "inf", "nan", "pi")}
    named |= {"Size": Size, "Tensor": Tensor, "dtype": paddle.dtype, "newaxis": None, "at": at, "update": update}
    named |= {"for_numpy": for_numpy, "dtype_str": dtype_str, "named_as_in_torch": named_as_in_torch}
    return named | AUGMENTED | typed_constructors("cpu")
