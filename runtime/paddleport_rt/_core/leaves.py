"""A weak set of the live leaf tensors that require a gradient. Paddle's graph has no references back to them."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any

from .dtypes import Tensor

_LEAVES: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()


def live_leaves() -> list[Tensor]:
    found = (reference() for reference in _LEAVES.valuerefs())  # a copy, so another thread may add to it
    return [each for each in found if each is not None and not each.stop_gradient]


def noting_flag(native: Any) -> property:
    """`stop_gradient`."""
    assign = native.__set__

    def note(self: Tensor, value: bool) -> None:
        assign(self, value)
        if not value and self.is_leaf:
            _LEAVES[id(self)] = self

    return property(native.__get__, note)


def noting_constructor(native: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(native)
    def construct(self: Tensor, *args: Any, **kwargs: Any) -> None:
        native(self, *args, **kwargs)
        if not self.stop_gradient:
            _LEAVES[id(self)] = self

    return construct
