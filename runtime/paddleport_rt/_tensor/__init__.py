"""What the runtime adds to Paddle's tensor: missing methods, and cases that Paddle refuses."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core import constants
from .._core.sizes import Size
from . import paddles_members  # noqa: F401 (it lists Paddle's members before `install` adds to them)
from .attributes import dtype_str, install_attributes
from .backward import install_backward
from .by_caller import install_by_caller
from .copies import install_copies
from .copy_module import install_copy_module
from .methods import install_methods
from .numpy_functions import for_numpy, install_ufuncs
from .operators import install_operators
from .sending import install_sending
from .shortcuts import install_shortcuts
from .subscripts import install_subscripts


def install() -> None:
    install_shortcuts()
    install_methods()
    install_backward()
    install_operators()
    install_subscripts()
    install_by_caller()
    install_copies()
    install_copy_module()
    install_attributes()
    install_ufuncs()
    install_sending()


def top_level_names() -> dict[str, Any]:
    """The names beside torch's functions and dtypes. Some are made from the operations, so they load after them."""
    from .assignments import AUGMENTED, at, update
    from .classes import Tensor, typed_constructors

    named = {name: getattr(constants, name) for name in constants.__all__}
    named |= {name: getattr(math, name) for name in ("e", "inf", "nan", "pi")}
    named |= {"Size": Size, "Tensor": Tensor, "dtype": paddle.dtype, "newaxis": None, "at": at, "update": update}
    named |= {"for_numpy": for_numpy, "dtype_str": dtype_str}
    return named | AUGMENTED | typed_constructors("cpu")
