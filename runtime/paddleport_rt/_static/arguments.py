"""A program writes to an argument by overwriting its memory at the end. That is not enough for every argument."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._core import aliases
from .._core.dtypes import Tensor


def _is_connected(tensor: Tensor) -> bool:
    """Whether it has a base, a view or strides, which the program knows nothing of."""
    has_view = next(aliases.descendants(tensor), None) is not None
    return has_view or aliases.ancestry(tensor)[0] is not tensor or not aliases.native_is_contiguous(tensor)


def _overlap(one: Tensor, other: Tensor) -> bool:
    return aliases.ancestry(one)[0]._is_shared_buffer_with(aliases.ancestry(other)[0])


class Writes(NamedTuple):
    # The place of each written argument among the tensors of a call, and whether its new value has a gradient.
    arguments: dict[int, bool]
    # The parameters, buffers and other tensors that the program uses, and those that it writes to.
    held: Sequence[Tensor]
    written: Sequence[Tensor]

    def are_enough_for(self, given: Sequence[Tensor]) -> bool:
        """Whether the program leaves these arguments as the eager model does, and reads what that reads."""
        for place, has_gradient in self.arguments.items():
            others = (*given[:place], *given[place + 1 :], *self.held)
            if has_gradient or _is_connected(given[place]) or any(_overlap(given[place], each) for each in others):
                return False
        return not any(_overlap(tensor, each) for tensor in self.written for each in given)
