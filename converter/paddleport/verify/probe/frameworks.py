"""Hooking torch, or the runtime that stands for it, up to an observer."""

from __future__ import annotations

import functools
import importlib
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .recording import Array
from .sketches import Snapshot

if TYPE_CHECKING:
    from .observer import Observer


class Framework:
    """The runtime has torch's names, so most hooks are the same on both sides."""

    package: str
    description: str
    tensor_type: Any
    module_type: Any = ()
    optimizer_type: Any = ()

    def snapshot(self, tensor: Any) -> Snapshot | None:
        """None for a tensor whose values cannot be read."""
        raise NotImplementedError

    def requires_grad(self, tensor: Any) -> bool:
        raise NotImplementedError

    def on_gradient(self, tensor: Any, hook: Callable[[Any], None]) -> None:
        tensor.register_hook(hook)

    def overwrite(self, tensor: Any, values: Array) -> None:
        """Replace values without autograd knowing."""
        raise NotImplementedError

    def _module(self, name: str) -> Any:
        return importlib.import_module(f"{self.package}.{name}")

    def attach(self, observer: Observer) -> None:
        optimizers = self._module("optim.optimizer")
        self.module_type, self.optimizer_type = self._module("nn").Module, optimizers.Optimizer
        optimizers.register_optimizer_step_pre_hook(lambda optimizer, *_: observer.step(optimizer, "before step"))
        optimizers.register_optimizer_step_post_hook(lambda optimizer, *_: observer.step(optimizer, "step"))
        wrap(self.module_type, "__call__", observer.call_module)
        wrap(self._module("autograd"), "backward", observer.backward)
        wrap(self._module("autograd"), "grad", observer.differentiate)
        for module, name in itertools.product(("autograd", "autograd.gradcheck"), ("gradcheck", "gradgradcheck")):
            wrap(self._module(module), name, observer.call_unwatched)
        # This shortcut would skip layers on torch. It also changes what an encoder gives for padding, on both sides.
        self._module("backends.mha").set_fastpath_enabled(False)
        for owner in (importlib.import_module(self.package), self._module("func")):
            wrap(owner, "vmap", lambda _, call: _wrapped(call(), observer.call_mapped))
        for name in ("create_block_mask", "create_mask", "flex_attention"):
            wrap(self._module("nn.attention.flex_attention"), name, observer.call_mapped)
        for name in ("forward", "log_prob", "predict"):
            wrap(self._module("nn").AdaptiveLogSoftmaxWithLoss, name, observer.call_mapped)
        self._load_data_in_this_process()

    def _load_data_in_this_process(self) -> None:
        """Workers would draw their random numbers out of sight."""
        loader = self._module("utils.data").DataLoader
        usual = loader.__init__

        @functools.wraps(usual)
        def initialise(*args: Any, **kwargs: Any) -> None:
            for name in ("num_workers", "prefetch_factor", "persistent_workers", "timeout", "multiprocessing_context"):
                kwargs.pop(name, None)
            usual(*args[:6], *[0][: len(args[6:])], *args[7:], **kwargs)

        loader.__init__ = initialise


def wrap(owner: Any, name: str, around: Callable[[Any, Callable[[], Any]], Any]) -> None:
    """`around` gets the first argument and the call to make."""
    setattr(owner, name, _wrapped(getattr(owner, name), around))


def _wrapped(usual: Callable[..., Any], around: Callable[[Any, Callable[[], Any]], Any]) -> Callable[..., Any]:
    @functools.wraps(usual)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return around(args[0] if args else None, lambda: usual(*args, **kwargs))

    return wrapped
