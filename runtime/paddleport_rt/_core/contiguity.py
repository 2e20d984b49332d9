"""Whether torch would call a tensor contiguous, which decides if `contiguous` and `ravel` share its memory."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import paddle

from .aliases import CopyLink, Link, ancestry, native_detach, native_is_contiguous
from .dtypes import Tensor


def lies_in_order(tensor: Tensor, dims: Sequence[int]) -> bool:
    """Whether the elements follow each other in memory, when the last of `dims` varies fastest."""
    shape, strides, step = tensor.shape, tensor.strides, 1
    for dim in reversed(dims):
        if shape[dim] != 1 and strides[dim] != step:
            return 0 in shape
        step *= shape[dim]
    return True


def positions_in(root: Tensor, links: Sequence[Link]) -> Tensor:
    """For each element of the view that the links make, its number among the root's elements."""
    positions = paddle.reshape(paddle.arange(math.prod(root.shape), dtype="float64"), root.shape)
    for link in links:
        positions = link.make(positions, *link.args)
    return positions


def keep_layout(copy: Tensor, source: Tensor) -> None:
    """In torch the copy of a permuted tensor keeps the permuted strides. Paddle's copy is row-major."""
    by_stride = sorted(range(source.ndim), key=source.strides.__getitem__, reverse=True)
    if lies_in_order(source, by_stride) and not lies_in_order(source, range(source.ndim)):
        copy._is_permuted_in_torch = True


def is_contiguous(tensor: Tensor) -> bool:
    if hasattr(tensor, "_is_permuted_in_torch"):
        return False
    root, links = ancestry(tensor)
    copied = next((link.parent for link in links if type(link) is CopyLink), None)
    if copied is None:
        return native_is_contiguous(tensor) or lies_in_order(tensor, range(tensor.ndim))
    # The tensor lies in a copy that stands for a view, so its own strides say nothing.
    if math.prod(tensor.shape) > math.prod(copied.shape):
        return False
    if any(link.parent.dtype != tensor.dtype for link in links):  # a view of a complex tensor's parts
        return False
    return bool((np.diff(native_detach(positions_in(root, links)).numpy().ravel()) == 1).all())
