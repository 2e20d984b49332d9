"""Reading, assigning and resetting a tensor's `.grad`."""

from __future__ import annotations

import weakref
from typing import Any

import paddle

from .aliases import native_is_contiguous, note_unseen_writes
from .dtypes import Tensor
from .moves import beside
from .places import ONLY_CPU, tensor_card
from .sparse_operand import SparseOperand
from .writes import store

# Keyed by the id of the gradient's owner, which stays alive while the gradient does. A stale entry is overwritten when
# the id is reused. A WeakValueDictionary would make each read three times as slow.
_last_read: dict[int, weakref.ref[Tensor]] = {}
_make_contiguous = paddle.Tensor.contiguous  # Paddle's own
# The attribute that holds a sparse `.grad`. Paddle's own gradient is then None.
SPARSE_GRAD = "_sparse_grad"
# The attribute of a table that was looked up with `sparse=True`: the function that gives its gradient that layout.
SPARSE_FORM = "_sparse_form"
# The attribute that holds the memory of a gradient on which the program called `requires_grad_()`.
TRAINABLE_GRAD = "_trainable_grad"


def in_torchs_layout(tensor: Tensor, gradient: Tensor, backward_pass: Any) -> Any:
    """The dense gradient that a pass has found, made sparse where torch's is."""
    form = tensor.__dict__.get(SPARSE_FORM)
    return gradient if form is None else form(tensor, gradient, backward_pass)


def as_dense(gradient: Any) -> Any:
    return gradient.to_dense() if isinstance(gradient, SparseOperand) else gradient  # type: ignore[attr-defined]


def add_sparse_grad(tensor: Tensor, gradient: Any) -> None:
    """For a tensor that has no dense gradient."""
    if (old := tensor.__dict__.get(SPARSE_GRAD)) is None:
        tensor.__dict__[SPARSE_GRAD] = gradient
    else:
        old.add_(gradient)


def drop_dense_grad(tensor: Tensor, gradient: Tensor) -> None:
    """Paddle's own clearing would also empty a gradient that the program has kept, so that one is swapped out first."""
    if tensor.is_leaf:
        tensor.grad_ = paddle._C_ops.empty([1], gradient.dtype, gradient.place)
    tensor.clear_gradient(False)


def reset_grad(tensor: Tensor, set_to_none: bool = True) -> None:
    if SPARSE_GRAD in tensor.__dict__:
        if set_to_none:
            del tensor.__dict__[SPARSE_GRAD]
        else:
            tensor.__dict__[SPARSE_GRAD].zero_()
    if (gradient := tensor._grad_ivar()) is None:
        return
    if set_to_none:
        drop_dense_grad(tensor, gradient)
    else:
        tensor.grad_ = gradient = gradient.detach()
        store(gradient, paddle._C_ops.full(gradient.shape, 0.0, gradient.dtype, gradient.place))


def assign_grad(tensor: Tensor, gradient: Tensor | None) -> None:
    """`tensor.grad = gradient`. Paddle's assignment would copy it over the old gradient, and drop its graph."""
    if gradient is None:
        reset_grad(tensor)
    elif not isinstance(gradient, paddle.Tensor):
        raise TypeError(f".grad takes a tensor or None, not {type(gradient).__name__}")
    elif gradient.shape != tensor.shape or gradient.dtype != tensor.dtype:
        raise RuntimeError("attempting to assign a gradient of another size or dtype than the tensor's")
    elif isinstance(gradient, SparseOperand):
        reset_grad(tensor)
        tensor.__dict__[SPARSE_GRAD] = gradient
    else:
        tensor.__dict__.pop(SPARSE_GRAD, None)
        tensor.grad_ = gradient.detach() if gradient.is_leaf else gradient


def _was_told_to_require_grad(owner: Tensor, gradient: Tensor) -> bool:
    told = owner.__dict__.get(TRAINABLE_GRAD)
    return told is not None and told._is_shared_buffer_with(gradient)


def untracked_grad(native: Any) -> property:
    """`.grad`, which Paddle marks as requiring a gradient itself, so that `p.grad.zero_()` would be refused."""
    read = native.__get__

    def get(self: Tensor) -> Tensor | None:
        gradient = read(self)
        if gradient is None:
            return self.__dict__.get(SPARSE_GRAD)
        if SPARSE_GRAD in self.__dict__:  # a backward pass has added to it since, which makes it dense
            assign_grad(self, gradient + self.__dict__[SPARSE_GRAD].to_dense())
            gradient = read(self)
        # Paddle leaves on the card the gradient of a CPU scalar that met a tensor there.
        if not ONLY_CPU and self.is_leaf and gradient.is_leaf and tensor_card(gradient) != tensor_card(self):
            self.grad_ = beside(gradient.detach(), self)
            gradient = read(self)
        if not gradient.stop_gradient and gradient.is_leaf and not _was_told_to_require_grad(self, gradient):
            gradient.stop_gradient = True
        if gradient.stop_gradient and gradient.is_dense() and not native_is_contiguous(gradient):
            _make_contiguous(gradient)  # in place, so that `p.grad.view(-1)` is a view, as it is in torch
        # Paddle makes a new Python object for each read of `.grad`. Reuse the last one while it is still the same
        # gradient.
        last = reference() if (reference := _last_read.get(id(self))) else None
        if last is not None and last._is_shared_underline_tensor_with(gradient) and last.is_leaf == gradient.is_leaf:
            return last
        gradient._pinned, gradient._gradient_of, _last_read[id(self)] = True, self, weakref.ref(gradient)
        note_unseen_writes(gradient)  # those of later backward passes
        return gradient

    return property(get, native.__set__, reset_grad)
