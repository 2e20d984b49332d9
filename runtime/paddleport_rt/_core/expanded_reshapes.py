"""Reshapes of an expanded tensor, which torch copies and Paddle does not.

Paddle's `expand` makes a dense copy, so any reshape of it is a view. Only a write shows the difference, so such a
reshape gets its own memory at the first write.
"""

from __future__ import annotations

import math

import numpy as np
import paddle

from . import aliases
from .aliases import CopyLink, Link, native_detach
from .contiguity import positions_in
from .dtypes import Tensor


def _have_strides(positions: Tensor) -> bool:
    """Whether one step along each dimension always moves equally far."""
    values = positions.numpy()
    return all(np.ptp(np.diff(values, axis=dim)) == 0 for dim, size in enumerate(values.shape) if size > 1)


def _is_copied_by_torch(root: Tensor, links: list[Link]) -> bool:
    return not _have_strides(positions_in(root, links)) and _have_strides(positions_in(root, links[:-1]))


def _move(view: Tensor) -> None:
    followers = [(each, link) for each, link in aliases.descendants(view) if type(link) is not CopyLink]
    view._set_impl(paddle.assign(native_detach(view)))
    for each, link in followers:
        each._set_impl(native_detach(link.make(link.parent, *link.args)))


def unshare_reshapes_of_expanded(root: Tensor) -> bool:
    """Returns whether there were any."""
    found = False
    for view, link in [each for copy, _ in aliases.copies_under(root) for each in aliases.descendants(copy)]:
        if type(link) is CopyLink or 0 in view.shape or math.prod(view.shape) != math.prod(link.parent.shape):
            continue
        owner, links = aliases.ancestry(view)
        is_suspect = any(type(each) is CopyLink for each in links) and all(
            each.parent.dtype == view.dtype for each in links
        )
        if is_suspect and _is_copied_by_torch(owner, links):
            _move(view)
            found = True
    return found
