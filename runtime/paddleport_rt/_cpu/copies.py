"""Copies between layouts. Paddle divides to find each element, which takes ten to a hundred times as long."""

from __future__ import annotations

import itertools
import math

import numpy as np
import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from . import onednn
from .arrays import array_of, empty, is_large, native_is_contiguous

_TRANSPOSING = 1 / 32  # `times` from which oneDNN repays compiling a kernel for the shape


def _has_no_overlap(tensor: Tensor) -> bool:
    reach = 1
    for step, size in sorted(zip(tensor.strides, tensor.shape)):
        if size > 1:
            if step < reach:
                return False
            reach = step * size
    return True


def copy_into(target: Tensor, source: Tensor) -> Tensor:
    """Between large tensors of one shape and dtype, with no gradient."""
    is_transposing = (
        target.strides[-1] != source.strides[-1] and onednn.takes(source) and is_large(source, _TRANSPOSING)
    )
    if is_transposing and _has_no_overlap(source) and _has_no_overlap(target):
        onednn.run(onednn.reorder, {onednn.SRC: source, onednn.DST: target})
    else:
        np.copyto(array_of(target), array_of(source))
    return target


def copied(tensor: Tensor) -> Tensor:
    """A contiguous copy, with the tensor's gradient."""
    if not isinstance(tensor, Tensor) or native_is_contiguous(tensor) or not is_large(tensor):
        return _C_ops.assign(tensor)
    copy = copy_into(empty(tensor.shape, tensor.dtype), tensor)
    if tensor.stop_gradient or not paddle.is_grad_enabled():
        return copy
    linked = _C_ops.transpose(tensor, list(range(tensor.ndim)))  # a view's gradient does not depend on its memory
    linked._set_impl(copy)
    return linked


def dense(tensor: Tensor) -> Tensor:
    """For a kernel of Paddle's, which would make the operand contiguous itself."""
    if not isinstance(tensor, Tensor) or native_is_contiguous(tensor) or not is_large(tensor):
        return tensor
    return copied(tensor)


def contiguous(tensor: Tensor) -> Tensor:
    """For a kernel of oneDNN's, whatever the size."""
    return tensor if native_is_contiguous(tensor) else copied(tensor)


def reshape(tensor: Tensor, shape: list[int] | tuple[int, ...]) -> Tensor:
    """Paddle's kernel, with the copy made here if it needs one."""
    if isinstance(tensor, Tensor) and not native_is_contiguous(tensor) and is_large(tensor):
        count, known = math.prod(tensor.shape), abs(math.prod(shape)) or 1
        if _merges_apart(tensor, [count // known if size == -1 else size for size in shape]):
            tensor = copied(tensor)
    return _C_ops.reshape(tensor, shape)


def _merges_apart(tensor: Tensor, shape: list[int]) -> bool:
    """Whether a new dimension would span two old ones that do not follow each other in memory."""
    dims = [(size, step) for size, step in zip(tensor.shape, tensor.strides) if size != 1]
    ends, passed = {math.prod(shape[:at]) for at in range(len(shape))}, 1
    for (size, step), (next_size, next_step) in itertools.pairwise(dims):
        passed *= size
        if step != next_size * next_step and passed not in ends:
            return 0 not in shape
    return False


def expect_strided_gradient(parent: Tensor) -> None:
    """The gradient of a transpose is a transpose, which the node before it would copy slowly."""
    if not parent.is_leaf and is_large(parent) and "_hooked_slot" not in vars(parent):
        parent._register_grad_hook(_contiguous_gradient)


def _contiguous_gradient(grad: Tensor) -> Tensor | None:
    return None if native_is_contiguous(grad) else copied(grad)
