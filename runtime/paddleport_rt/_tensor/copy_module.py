"""`copy.copy` shares a tensor's memory, and `copy.deepcopy` keeps gradients, attributes and views. Paddle's do not."""

from __future__ import annotations

import copy
from typing import Any

from paddle import _C_ops

from .._core import aliases, layouts, meta
from .._core.dtypes import Tensor
from .._core.grads import SPARSE_GRAD, assign_grad
from .._core.writes import remake_views

_paddles_deepcopy = Tensor.__deepcopy__


def _own_attributes(tensor: Tensor) -> dict[str, Any]:
    """Those that the program set, and not Paddle or the runtime."""
    return {name: value for name, value in vars(tensor).items() if not name.startswith("_")}


def shallow_copy(self: Tensor) -> Any:
    if type(self) is not Tensor:
        return copy._reconstruct(self, None, *self.__reduce_ex__(4))  # type: ignore[attr-defined]
    alias = self.detach()
    alias.stop_gradient = self.stop_gradient
    vars(alias).update(_own_attributes(self))
    return alias


def _whole_memory(tensor: Tensor) -> Tensor:
    return _C_ops.as_strided(aliases.native_detach(tensor), [tensor._holder_size() // tensor.itemsize], [1], 0)


def _copy_of_values(tensor: Tensor, memo: dict[Any, Any]) -> Tensor:
    result = _paddles_deepcopy(tensor, memo)
    if tensor._torch_layout:
        layouts.pointwise(result, tensor)
    if tensor.is_dense() and tensor._is_initialized() and 0 not in tensor.shape and not layouts.is_translated(tensor):
        _share_with_other_copies(result, tensor, memo)
    if not result.stop_gradient:
        result.stop_gradient = False  # the assignment gives it the node that hooks need
    return result


def _share_with_other_copies(result: Tensor, tensor: Tensor, memo: dict[Any, Any]) -> None:
    """Tensors that share their memory and are not views of each other, such as `x` and `x.detach()`.

    The first one's copy moves into a copy of the whole memory when a second one comes.
    """
    copies = memo.setdefault(("memory", tensor.data_ptr() - tensor.offset), [])
    copies.append((result, tensor))
    if len(copies) == 1:
        return
    whole = _C_ops.assign(_whole_memory(tensor)) if len(copies) == 2 else _whole_memory(copies[0][0])
    for each, original in copies if len(copies) == 2 else copies[-1:]:
        memory = whole if whole.dtype == original.dtype else _C_ops.view_dtype(whole, original.dtype)
        view = _C_ops.as_strided(memory, original.shape or [1], original.strides or [1], original.offset)
        views = list(aliases.descendants(each))
        each._set_impl(view if original.ndim else _C_ops.reshape(view, []))
        each._pinned, each._torch_layout = True, original._torch_layout
        remake_views(views)


def deep_copy(self: Tensor, memo: dict[int, Any]) -> Any:
    if meta.is_meta(self):
        return memo.setdefault(id(self), meta.like(self))
    base, links = aliases.ancestry(self)
    is_view = bool(links) and type(base) is Tensor and base.stop_gradient and self.stop_gradient
    gradient = self.grad if self.is_leaf and (self._grad_ivar() is not None or SPARSE_GRAD in vars(self)) else None
    attributes = _own_attributes(self)
    if not (is_view or attributes or gradient is not None):
        return _copy_of_values(self, memo)
    if is_view:
        result = copy.deepcopy(base, memo)
        for link in links:
            result = aliases.viewed(result, link.make, *link.args)
        memo[id(self)], result.persistable = result, self.persistable
    else:
        result = _copy_of_values(self, memo)
    if gradient is not None:
        assign_grad(result, gradient.clone())
    vars(result).update(copy.deepcopy(attributes, memo))
    return result
