"""The tensors whose strides are surely torch's: those that the program itself made with a factory, and their views.

An operation's result may lie in another order in torch, and on each device. A `view` of it may then be valid there.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from .aliases import ancestry
from .dtypes import Tensor
from .layouts import view_strides

FACTORIES = frozenset(
    {"arange", "empty", "eye", "full", "linspace", "ones", "rand", "randint", "randn", "randperm", "tensor", "zeros"}
)
_ROW_MAJOR = ()  # it stands for a layout, and is false as the lack of one is


def noting_strides(factory: Callable[..., Any]) -> Callable[..., Any]:
    """`tensor` keeps the order of an array or a tensor, so it counts only for a list."""
    needs_list = factory.__name__ == "tensor"

    @functools.wraps(factory)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = factory(*args, **kwargs)
        is_known = (not needs_list or (args and type(args[0]) is list)) and "out" not in kwargs
        if is_known and type(result) is Tensor and "memory_format" not in kwargs:
            result._torch_layout = _ROW_MAJOR
        return result

    return call


def check_viewable(tensor: Any, shape: Sequence[int]) -> None:
    if not getattr(tensor, "_torch_layout", None) or 0 in shape:
        return
    if ancestry(tensor)[0]._torch_layout == _ROW_MAJOR and view_strides(tensor, shape) is None:
        raise RuntimeError(
            f"view size is not compatible with these strides, so {list(shape)} needs a copy; use reshape"
        )
