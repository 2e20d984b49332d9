"""Native output's side: watching Paddle's own layers, optimizers, loaders and random functions."""

from __future__ import annotations

import functools
import inspect
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import paddle
import paddle.nn.functional as F

from .frameworks import watch_checkpoints, wrap
from .observer import Observer
from .on_paddle import Paddle, Replay, dtype_name

_UNIFORM, _NORMAL = {"min": "low", "max": "high", "a": "low", "b": "high"}, {"mean": "mean", "std": "std"}
# The owner and the names of each function that draws, its distribution, and torch's names for its parameters.
_DRAWS: list[tuple[Any, str, str, dict[str, str]]] = [
    (paddle, "rand rand_like", "uniform", {}),
    (paddle, "randn randn_like", "normal", {}),
    (paddle, "normal", "normal", _NORMAL),
    (paddle, "randint", "random", {}),
    (paddle, "randperm", "randperm", {}),
    (paddle, "multinomial", "multinomial", {"x": "weights"}),
    (paddle, "bernoulli", "bernoulli", {"x": "p"}),
    (paddle.Tensor, "uniform_", "uniform", _UNIFORM),
    (paddle.Tensor, "normal_", "normal", _NORMAL),
    (paddle.Tensor, "exponential_", "exponential", {}),
    (paddle.nn.init, "uniform_ xavier_uniform_", "uniform", _UNIFORM),
    (paddle.nn.init, "normal_ xavier_normal_", "normal", _NORMAL),
]
_INITIALIZERS = ("zeros_", "ones_", "eye_", "constant_", "uniform_", "normal_", "xavier_uniform_", "xavier_normal_")
# Their backward pass looks for the result in the input, so torch's values may be written only to a copy of it.
_FOUND_BY_VALUE = [(F, "max_pool1d max_pool2d max_pool3d"), (paddle, "amax amin"), (paddle.Tensor, "amax amin")]
_HELPERS = "paddleport_helpers"
_PASSES_CALLS_ON = "paddleport_rt._tensor.methods"
_TORCHS_NAMES = {"LayerList": "ModuleList", "LayerDict": "ModuleDict", "Silu": "SiLU", "Layer": "Module"}


def _copied(result: Any) -> Any:
    return result.clone() if paddle.is_tensor(result) else result


class PlainPaddle(Paddle):
    """The runtime is watched too, but only once the program imports it, since importing it changes Paddle."""

    def __init__(self) -> None:
        super().__init__()
        self._drawing = threading.local()
        self._has_runtime = False
        self._stepping: Any = None

    def attach(self, observer: Observer) -> None:
        self._observer, self.module_type, self.optimizer_type = observer, paddle.nn.Layer, paddle.optimizer.Optimizer
        wrap(paddle.nn.Layer, "__call__", observer.call_module)
        wrap(paddle.Tensor, "backward", observer.backward)
        wrap(paddle, "grad", observer.differentiate)
        watch_checkpoints(paddle.distributed.fleet.utils, "recompute", observer)
        for name in ("Optimizer", "Adam", "AdamW"):
            wrap(getattr(paddle.optimizer, name), "step", self._step)
        for name in _INITIALIZERS:  # torch's return the tensor, which is how its new values get compared
            wrap(paddle.nn.init, name, lambda tensor, call: (call(), tensor)[1])
        for base in (paddle.io.DataLoader, paddle.nn.Layer, paddle.optimizer.Optimizer):
            base.__init_subclass__ = classmethod(lambda helper: self._attach_helper(helper))
        for owner, names in _FOUND_BY_VALUE:
            for name in names.split():
                wrap(owner, name, lambda _, call: _copied(call()))
        self._clear_empty_tensors()

    def _attach_helper(self, helper: Any) -> None:
        """Called for each class that extends Paddle's."""
        if issubclass(helper, paddle.optimizer.Optimizer) and "step" in vars(helper):
            wrap(helper, "step", self._step)
        elif helper.__module__ == _HELPERS and helper.__name__ == "DataLoader":
            wrap(helper, "__iter__", lambda _, call: _Delivered(self._observer, call()))
        elif helper.__module__ == _HELPERS and helper.__name__ == "ParallelDataLoader":
            self.watch_loaders(self._observer, helper, "__iter__")
            wrap(helper, "_from_workers", lambda _, call: _Delivered(self._observer, call()))
        elif helper.__module__ == _HELPERS and helper.__name__ == "TransformerEncoder":
            helper.skips_padding = False  # as on torch's side

    def attach_runtime(self) -> None:
        if not self._has_runtime:
            self._has_runtime, own = True, (self.module_type, self.optimizer_type)
            super().replay_draws(self._replay)
            super().attach(self._observer)
            self.module_type, self.optimizer_type = own[0], (own[1], self.optimizer_type)

    def _step(self, optimizer: Any, call: Callable[[], Any]) -> Any:
        if optimizer is self._stepping:  # through `super()`
            return call()
        self._observer.step(optimizer, "before step")
        outer, self._stepping = self._stepping, optimizer
        try:
            result = call()
        finally:
            self._stepping = outer
        self._observer.step(optimizer, "step")
        return result

    def groups_of(self, optimizer: Any) -> list[dict[str, Any]]:
        if hasattr(optimizer, "defaults"):  # it has torch's groups
            return super().groups_of(optimizer)
        found, lr = optimizer._param_groups, optimizer.get_lr()
        groups = found if isinstance(found[0], dict) else [{"params": found}]
        return [{"params": each["params"], "lr": lr * each.get("learning_rate", 1)} for each in groups]

    def class_name(self, value: Any) -> str:
        name = type(value).__name__
        is_paddles = type(value).__module__.startswith("paddle.")
        return _TORCHS_NAMES.get(name, re.sub(r"(\d)D$", r"\1d", name)) if is_paddles else name

    def replay_draws(self, replay: Replay) -> None:
        self._replay = replay
        for owner, names, distribution, parameters in _DRAWS:
            for name in names.split():
                setattr(owner, name, self._replaying(getattr(owner, name), distribution, parameters))
        self._replay_embeddings()
        for name, axes in (("dropout", None), ("dropout2d", 2), ("dropout3d", 2)):
            setattr(F, name, self._dropping(getattr(F, name), axes))

    def _replay_embeddings(self) -> None:
        """An embedding that is given an initializer draws as torch's does."""
        usual = paddle.nn.Embedding.__init__

        @functools.wraps(usual)
        def initialise(layer: Any, *args: Any, **kwargs: Any) -> None:
            usual(layer, *args, **kwargs)
            if isinstance(kwargs.get("weight_attr"), paddle.nn.initializer.Normal):
                values = self._replay("normal", {}, list(layer.weight.shape), dtype_name(layer.weight.dtype))
                if values is not None:
                    self.overwrite(layer.weight, values)

        paddle.nn.Embedding.__init__ = initialise

    def _is_programs(self) -> bool:
        """Not a draw that Paddle or the runtime makes as part of another."""
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe(2)))
        caller = next(each for each in modules if each != _PASSES_CALLS_ON)
        return paddle.in_dynamic_mode() and not vars(self._drawing) and not caller.startswith("paddleport_rt")

    def _replaying(self, usual: Callable[..., Any], distribution: str, names: dict[str, str]) -> Callable[..., Any]:
        """Paddle draws as usual, which settles the shape and the dtype, and torch's values are then put in place."""
        declared = list(inspect.signature(usual).parameters)

        @functools.wraps(usual)
        def draw(*args: Any, **kwargs: Any) -> Any:
            if not self._is_programs():
                return usual(*args, **kwargs)
            self._drawing.flag = True
            try:
                result = usual(*args, **kwargs)
            finally:
                del self._drawing.flag
            given, tensor = dict(zip(declared, args)) | kwargs, args[0] if result is None else result
            parameters = {new: given[old] for old, new in names.items() if old in given}
            values = self._replay(distribution, parameters, list(tensor.shape), dtype_name(tensor.dtype))
            if values is not None:
                self.overwrite(tensor, values)
            return result

        return draw

    def _dropping(self, usual: Callable[..., Any], axes: int | None) -> Callable[..., Any]:
        signature = inspect.signature(usual)

        @functools.wraps(usual)
        def dropout(*args: Any, **kwargs: Any) -> Any:
            given = signature.bind(*args, **kwargs).arguments
            x, p = given["x"], given.get("p", 0.5)
            if self._is_programs() and given.get("training", True) and 0 < p < 1 and 0 not in x.shape:
                shape = [size if not axes or axis < axes else 1 for axis, size in enumerate(x.shape)]
                if (kept := self._replay("bernoulli", {"p": 1 - p}, shape, dtype_name(x.dtype))) is not None:
                    return x * (paddle.to_tensor(kept).astype(x.dtype) / (1 - p))
            return usual(*args, **kwargs)

        return dropout


class _Delivered:
    """A loader's batches, each shown to the observer."""

    def __init__(self, observer: Observer, batches: Iterator[Any]) -> None:
        self._observer, self._batches = observer, batches

    def __iter__(self) -> _Delivered:
        return self

    def __next__(self) -> Any:
        return self._observer.deliver(None, self._batches.__next__)
