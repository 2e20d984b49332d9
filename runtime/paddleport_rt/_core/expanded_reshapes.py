"""Giving an expanded tensor and its reshapes the memory that they have in torch, once a write could show it.

Paddle's `expand` makes a dense copy, where torch's is a view. So any reshape of it is a view, where torch copies.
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


def make_true_views(tensor: Tensor) -> None:
    """Put the copies that stand for views into this tensor's memory, before writes to it stop being tracked."""
    for root in aliases.copied_roots(tensor):
        unshare_reshapes_of_expanded(root)
        if not aliases.native_is_contiguous(root):
            continue
        chains = [(view, aliases.ancestry(view)[1]) for view, _ in aliases.descendants(root)]
        for view, links in chains:
            is_copy = 0 not in view.shape and not view._is_shared_buffer_with(root)
            is_plain = is_copy and all(link.parent.dtype == view.dtype for link in links)
            if is_plain and _have_strides(positions := positions_in(root, links)):
                view._set_impl(_at_positions(root, positions.numpy().astype(np.int64)))


def _at_positions(root: Tensor, positions: np.ndarray) -> Tensor:
    first = int(positions.flat[0])
    seconds = [positions.take(min(size - 1, 1), dim).flat[0] for dim, size in enumerate(positions.shape)]
    strides, offset = [int(second) - first for second in seconds], root.offset + first * root.itemsize
    return paddle._C_ops.as_strided(native_detach(root), list(positions.shape), strides, offset)
