"""Connecting torch, or the runtime in its place, to an observer."""

from __future__ import annotations

import contextlib
import functools
import importlib
import itertools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .recording import Array
from .sketches import Snapshot
from .stopwatch import Stopwatch
from .writes import NATIVE_WRITE

if TYPE_CHECKING:
    from .observer import Observer


class Framework:
    """The runtime has torch's names, so most hooks are the same on both sides."""

    package: str
    description: str
    tensor_type: Any
    module_type: Any = ()
    optimizer_type: Any = ()
    # A context in which operations are the probe's own.
    unwatched: Any = contextlib.nullcontext

    def __init__(self) -> None:
        self.stopwatch = Stopwatch()
        self.watch_loaders: Callable[[Observer, Any, str], None] = lambda observer, loader, method: None

    def groups_of(self, optimizer: Any) -> list[dict[str, Any]]:
        """As torch's `param_groups`. There are none until its `__init__` has run."""
        return list(getattr(optimizer, "param_groups", ()))

    def class_name(self, value: Any) -> str:
        """As torch has it."""
        return type(value).__name__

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

    def scaled(self, tensor: Any, factors: Array) -> Any:
        """A product that autograd follows."""
        raise NotImplementedError

    def seconds_per_operation(self) -> float:
        """What watching adds to each operation, beyond what the stopwatch sees."""
        return 0.0

    def module(self, name: str) -> Any:
        return importlib.import_module(f"{self.package}.{name}")

    def attach(self, observer: Observer) -> None:
        optimizers = self.module("optim.optimizer")
        self.module_type, self.optimizer_type = self.module("nn").Module, optimizers.Optimizer
        optimizers.register_optimizer_step_pre_hook(lambda optimizer, *_: observer.step(optimizer, "before step"))
        optimizers.register_optimizer_step_post_hook(lambda optimizer, *_: observer.step(optimizer, "step"))
        wrap(self.module_type, "__call__", observer.call_module)
        wrap(self.module("autograd"), "backward", observer.backward)
        wrap(self.module("autograd"), "grad", observer.differentiate)
        for module, name in itertools.product(("autograd", "autograd.gradcheck"), ("gradcheck", "gradgradcheck")):
            wrap(self.module(module), name, observer.call_unwatched)
        # This shortcut would skip layers on torch. It also changes what an encoder gives for padding, on both sides.
        self.module("backends.mha").set_fastpath_enabled(False)
        for owner in (importlib.import_module(self.package), self.module("func")):
            wrap(owner, "vmap", lambda _, call: _wrapped(call(), observer.call_mapped))
        for name in ("create_block_mask", "create_mask", "flex_attention"):
            wrap(self.module("nn.attention.flex_attention"), name, observer.call_mapped)
        for name in ("forward", "log_prob", "predict"):
            wrap(self.module("nn").AdaptiveLogSoftmaxWithLoss, name, observer.call_mapped)
        watch_checkpoints(self.module("utils.checkpoint"), "checkpoint", observer)
        wrap(self.module("utils.data.dataloader")._BaseDataLoaderIter, "__next__", observer.deliver)
        self.watch_loaders(observer, self.module("utils.data").DataLoader, "_get_iterator")


def watch_checkpoints(module: Any, name: str, observer: Observer) -> None:
    usual = getattr(module, name)

    @functools.wraps(usual)
    def checkpoint(function: Any, *args: Any, **kwargs: Any) -> Any:
        # The reentrant kind runs once more on both sides, and without the generator's state a rerun draws anew.
        repeats_first_run = kwargs.get("use_reentrant") is False and kwargs.get("preserve_rng_state", True)
        return usual(observer.recomputable(function) if repeats_first_run else function, *args, **kwargs)

    setattr(module, name, checkpoint)


def announce_writes(owner: Any, name: str, place: int = 1) -> None:
    """For a function that writes from compiled code, or past a link. `place` is that of its path."""
    usual = getattr(owner, name)

    @functools.wraps(usual)
    def save(*args: Any, **kwargs: Any) -> Any:
        sys.audit(NATIVE_WRITE, args[place] if args[place:] else kwargs.get("f", kwargs.get("filename")))
        return usual(*args, **kwargs)

    setattr(owner, name, save)


def wrap(owner: Any, name: str, around: Callable[[Any, Callable[[], Any]], Any]) -> None:
    """`around` gets the first argument and the call to make."""
    setattr(owner, name, _wrapped(getattr(owner, name), around))


def _wrapped(usual: Callable[..., Any], around: Callable[[Any, Callable[[], Any]], Any]) -> Callable[..., Any]:
    @functools.wraps(usual)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return around(args[0] if args else None, lambda: usual(*args, **kwargs))

    return wrapped
