"""Hooks on a tensor's gradient."""

from __future__ import annotations

import functools
import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import paddle

from .._core import aliases
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.grads import as_dense, in_torchs_layout, reset_grad
from .._core.nodes import has_several_results, node_of
from .._core.passes import current_pass, is_outside_pass
from .._core.py_layers import hooked_gradient_slot
from ..utils.hooks import RemovableHandle
from ._engine import call_back, incoming
from ._turns import letting_others_run


class _Hooks(OrderedDict[int, Callable[[Any], Any]]):
    """The hooks of one tensor, which run in one Paddle hook."""

    def __init__(self, tensor: Tensor) -> None:
        super().__init__()
        self.node, self.has_siblings = node_of(tensor).node_ptr(), has_several_results(node_of(tensor))
        self.latest_node = self.node  # the tensor's own, after in-place changes of its shape
        self.owner = weakref.ref(tensor)
        self.slot = hooked_gradient_slot(tensor)
        self.is_retaining = False
        self.passing: list[tuple[Tensor, Tensor | None]] = []
        entry = functools.partial(call_back, self.run)
        self.entry = weakref.ref(entry)  # it dies with the node, whose address may then be used again
        tensor._register_grad_hook(entry)

    def belongs_to(self, tensor: Tensor) -> bool:
        """An in-place call gives the tensor a new node."""
        return self.entry() is not None and self.latest_node == node_of(tensor).node_ptr()

    def follow(self, leaf: Tensor) -> None:
        """A tensor that `detach_()` made a leaf keeps its hooks, for when it requires a gradient again."""
        if not self.belongs_to(leaf):
            _add(_gradient_hooks(leaf), self.changed)

    def changed(self, gradient: Any) -> Any:
        for hook in list(self.values()):
            gradient = hook(gradient)
        return gradient

    def _stands_for_none(self, gradient: Tensor) -> bool:
        """Paddle's kernels crash on a missing gradient, so zeros flow in its place."""
        if (absent := current_pass().absent) is not None and absent.is_unreached(self.node):
            return True
        # Those that Paddle makes for an unused result are the only gradients that it does not flag.
        return self.has_siblings and gradient.stop_gradient and not (gradient != 0).any()

    def run(self, gradient: Tensor | None) -> Tensor | None:
        if gradient is None:  # an unused result of a PyLayer
            return self.changed(None)
        is_missing, gradient = self._stands_for_none(gradient), incoming(gradient)
        if is_outside_pass(self.node):
            is_missing, gradient = True, paddle.zeros_like(gradient)
        elif is_missing:
            self.changed(None)
        elif self:
            if (this := current_pass()).partial:
                this.unhooked[id(self)] = gradient
            if (owner := self.owner()) is not None:
                gradient = in_torchs_layout(owner, gradient, this)
            with letting_others_run():
                gradient = self.changed(gradient)
            gradient = as_dense(gradient).clone()  # Paddle adds later gradients into it, and a hook may have kept it
        if self.slot is not None:
            hooked, position = self.slot
            hooked[position] = gradient
        return self._with_retained(gradient, self.owner(), is_missing) if self.is_retaining else gradient

    def _with_retained(self, gradient: Tensor, owner: Tensor | None, is_missing: bool) -> Tensor:
        if owner is None or vars(owner).get("_gradient_hooks") is not self:  # a write has given it another node
            self.passing.append((gradient, None))
            return gradient.clone()
        old = owner._grad_ivar()
        self.passing.append((gradient, owner if is_missing and old is None else None))
        total = gradient.clone() if old is None else old + gradient
        if owner.is_leaf:  # after `detach_()`, Paddle's hook no longer reaches it
            owner.grad_ = total.detach()
        return total

    def _restore(self, total: Tensor | None) -> Tensor | None:
        if total is None:
            return None
        gradient, without_gradient = self.passing.pop()
        if without_gradient is not None:
            reset_grad(without_gradient)
        return gradient

    def retain(self, tensor: Tensor) -> None:
        """`retain_grad`.

        Paddle's hook overwrites `.grad`, so one hook before it adds the old value and one after it restores the
        gradient.
        """
        if not self.is_retaining:
            self.is_retaining = True
            tensor.retain_grads()
            tensor._register_grad_hook(self._restore)


def _gradient_hooks(tensor: Tensor) -> _Hooks:
    hooks = vars(tensor).get("_gradient_hooks")
    if hooks is None or not hooks.belongs_to(tensor):
        hooks = vars(tensor)["_gradient_hooks"] = _Hooks(tensor)
    return hooks


def _add(hooks: Any, hook: Callable[..., Any]) -> RemovableHandle:
    handle = RemovableHandle(hooks)
    hooks[handle.id] = hook
    return handle


class _Base:
    """The state of a hooked view's base. After a write to it, torch gives the view a new node, without the hook."""

    def __init__(self, base: Tensor) -> None:
        self.reference, self.version, self.node = weakref.ref(base), base.inplace_version, self._node_of(base)
        aliases.with_hooked_views[id(base)] = base

    @staticmethod
    def _node_of(base: Tensor) -> int | None:
        return None if base.stop_gradient else node_of(base).node_ptr()

    def is_written_unrecorded(self) -> bool:
        """A recorded write makes the views again, as in torch."""
        base = self.reference()
        return base is not None and base.inplace_version != self.version and self._node_of(base) in (None, self.node)


def register_hook(tensor: Tensor, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
    if tensor.stop_gradient:
        raise RuntimeError("a gradient hook needs a tensor that requires grad")

    base, links = aliases.ancestry(tensor)
    bases = [] if tensor.is_leaf else [_Base(each) for each in ([base] if links else []) + aliases.former_kin(base)]

    def run(gradient: Any) -> Any:
        if any(each.is_written_unrecorded() for each in bases):
            refuse("torch.Tensor.register_hook", "the base of this view has changed; make and hook the view again")
        result = hook(gradient)
        if result is None:
            return gradient
        if not isinstance(result, paddle.Tensor):
            raise TypeError(f"expected Variable, but hook returned '{type(result).__name__}'")
        if gradient is None:
            raise RuntimeError("this tensor got no gradient, so its hook cannot return one")
        if result.shape != gradient.shape or result.dtype != gradient.dtype:
            raise RuntimeError("hook has changed the size or type of value")
        return result

    return _add(_gradient_hooks(tensor), run)


def retain_grad(tensor: Tensor) -> None:
    if tensor.stop_gradient:
        raise RuntimeError("retain_grad needs a tensor that requires grad")
    if not tensor.is_leaf:
        if (hooks := _gradient_hooks(tensor)).node != hooks.latest_node:  # it retains the gradient of the new shape
            hooks = vars(tensor)["_gradient_hooks"] = _Hooks(tensor)
        hooks.retain(tensor)
        vars(tensor)["_retains_grad"] = True


def register_post_accumulate_grad_hook(tensor: Tensor, hook: Callable[[Tensor], None]) -> RemovableHandle:
    if tensor.stop_gradient:
        raise RuntimeError("a gradient hook needs a tensor that requires grad")
    if not tensor.is_leaf:
        raise RuntimeError("only a leaf accumulates a gradient, so only a leaf takes this hook")
    if "_accumulation_hooks" not in vars(tensor):
        hooks: OrderedDict[int, Callable[[Tensor], None]] = OrderedDict()
        vars(tensor)["_accumulation_hooks"] = hooks
        owner = weakref.ref(tensor)

        def run() -> None:
            if (alive := owner()) is not None and not alive.stop_gradient:
                for each in list(hooks.values()):
                    call_back(each, alive)

        tensor._register_backward_hook(run)
    return _add(vars(tensor)["_accumulation_hooks"], hook)
