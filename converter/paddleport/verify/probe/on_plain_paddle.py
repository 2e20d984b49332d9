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

import numpy as np
import paddle
import paddle.nn.functional as F

from .frameworks import wrap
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
    (paddle.nn.init, "uniform_ xavier_uniform_", "uniform", _UNIFORM),
    (paddle.nn.init, "normal_ xavier_normal_", "normal", _NORMAL),
]
_PASSES_CALLS_ON = "paddleport_rt._tensor.methods"
_TORCHS_NAMES = {"LayerList": "ModuleList", "LayerDict": "ModuleDict", "Silu": "SiLU", "Layer": "Module"}


class PlainPaddle(Paddle):
    """The runtime is watched too, but only once the program imports it, since importing it changes Paddle."""

    def __init__(self) -> None:
        super().__init__()
        self._drawing = threading.local()
        self._has_runtime = False

    def attach(self, observer: Observer) -> None:
        self._observer, self.module_type, self.optimizer_type = observer, paddle.nn.Layer, paddle.optimizer.Optimizer
        wrap(paddle.nn.Layer, "__call__", observer.call_module)
        wrap(paddle.Tensor, "backward", observer.backward)
        wrap(paddle, "grad", observer.differentiate)
        for name in ("Optimizer", "Adam", "AdamW"):
            wrap(getattr(paddle.optimizer, name), "step", self._step)
        self._clear_empty_tensors()

    def attach_runtime(self) -> None:
        if not self._has_runtime:
            self._has_runtime, own = True, (self.module_type, self.optimizer_type)
            super().replay_draws(self._replay)
            super().attach(self._observer)
            self.module_type, self.optimizer_type = own[0], (own[1], self.optimizer_type)

    def _step(self, optimizer: Any, call: Callable[[], Any]) -> Any:
        if hasattr(optimizer, "param_groups"):  # the runtime's tells of its steps itself
            return call()
        self._observer.step(optimizer, "before step")
        result = call()
        self._observer.step(optimizer, "step")
        return result

    def groups_of(self, optimizer: Any) -> list[dict[str, Any]]:
        if hasattr(optimizer, "param_groups") or not hasattr(optimizer, "_param_groups"):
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
        for name, axes in (("dropout", None), ("dropout2d", 2)):
            setattr(F, name, self._dropping(getattr(F, name), axes))
        paddle.io.RandomSampler.__iter__ = self._shuffling(paddle.io.RandomSampler.__iter__)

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

    def _shuffling(self, usual: Callable[[Any], Iterator[int]]) -> Callable[[Any], Iterator[int]]:
        def indices(sampler: Any) -> Iterator[int]:
            count = len(sampler.data_source)
            order = self._replay("randperm", {}, [count], "int64")
            yield from usual(sampler) if order is None else np.asarray(order).tolist()
            self._replay("randperm", {}, [count], "int64")  # torch draws once more, for a remainder that is empty

        return indices
