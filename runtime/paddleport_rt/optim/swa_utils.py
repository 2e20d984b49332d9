"""Stochastic weight averaging and exponential moving averages of a model."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from typing import Any

import paddle

from .. import method
from .._core.dtypes import Tensor, cast
from .._core.moves import moved
from .._core.writes import write
from ..autograd.grad_mode import no_grad
from ..nn.modules.batchnorm import _BatchNorm
from ..nn.modules.module import Module
from .lr_scheduler import LRScheduler
from .lr_scheduler._base import for_each_group, group_values
from .lr_scheduler._cyclic import annealing
from .optimizer import Optimizer

__all__ = [
    "SWALR",
    "AveragedModel",
    "get_ema_avg_fn",
    "get_ema_multi_avg_fn",
    "get_swa_avg_fn",
    "get_swa_multi_avg_fn",
    "update_bn",
]

Average = Callable[[Any, Any, Any], Any]


def get_ema_avg_fn(decay: float = 0.999) -> Average:
    if not 0 <= decay <= 1:
        raise ValueError(f"an average needs 0 <= decay <= 1, not {decay}")
    return no_grad()(lambda average, current, count: decay * average + (1 - decay) * current)


def get_swa_avg_fn() -> Average:
    return no_grad()(lambda average, current, count: average + (current - average) / (int(count) + 1))


def _in_place(combine: Average) -> Average:
    def update(averages: list[Tensor], currents: list[Tensor], count: Any) -> None:
        with no_grad():
            for average, current in zip(averages, currents):
                write(average, cast(combine(average, current, count), average.dtype))

    return update


def get_ema_multi_avg_fn(decay: float = 0.999) -> Average:
    return _in_place(get_ema_avg_fn(decay))


def get_swa_multi_avg_fn() -> Average:
    return _in_place(get_swa_avg_fn())


class AveragedModel(Module):
    def __init__(
        self,
        model: Module,
        device: Any = None,
        avg_fn: Average | None = None,
        multi_avg_fn: Average | None = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        if avg_fn is not None and multi_avg_fn is not None:
            raise AssertionError("pass avg_fn or multi_avg_fn, not both")
        self.module = copy.deepcopy(model) if device is None else copy.deepcopy(model).to(device)
        self.register_buffer("n_averaged", moved(paddle.zeros([], "int64"), device))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Module) -> None:
        def pairs(own: Iterable[Tensor], other: Iterable[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
            targets = [each.detach() for each in own]
            return targets, [each.detach()._copy_to(target.place, True) for target, each in zip(targets, other)]

        replace = _in_place(lambda average, current, count: current)
        average = self.multi_avg_fn or _in_place(self.avg_fn or get_swa_avg_fn())
        update = average if int(self.n_averaged) else replace
        update(*pairs(self.module.parameters(), model.parameters()), self.n_averaged)
        if (buffers := pairs(self.module.buffers(), model.buffers()))[0]:
            (update if self.use_buffers else replace)(*buffers, self.n_averaged)
        write(self.n_averaged, self.n_averaged + 1)


@no_grad()
def update_bn(loader: Iterable[Any], model: Module, device: Any = None) -> None:
    momenta = {module: module.momentum for module in model.modules() if isinstance(module, _BatchNorm)}
    if not momenta:
        return
    was_training = model.training
    model.train()
    for module in momenta:
        module.reset_running_stats()
        module.momentum = None
    for batch in loader:
        batch = batch[0] if isinstance(batch, (list, tuple)) else batch
        model(batch if device is None else method.to(batch, device))
    for module, momentum in momenta.items():
        module.momentum = momentum
    model.train(was_training)


class SWALR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: float,
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        annealing(anneal_strategy)
        if not isinstance(anneal_epochs, int) or anneal_epochs < 0:
            raise ValueError(f"anneal_epochs must be an integer from 0 up, not {anneal_epochs}")
        for group, rate in zip(optimizer.param_groups, for_each_group(optimizer, "swa_lr", swa_lr)):
            group["swa_lr"] = rate
        self._anneal_strategy, self.anneal_epochs = anneal_strategy, anneal_epochs
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        step = self._step_count - 1 if self.anneal_epochs else max(1, self._step_count - 1)
        curve, length = annealing(self._anneal_strategy), max(1, self.anneal_epochs)
        before, now = (1 - curve(min(max(at / length, 0), 1)) for at in (step - 1, step))
        remaining = now / before if before else 0
        goals = group_values(self.optimizer, "swa_lr")
        return [goal + (rate - goal) * remaining for rate, goal in zip(group_values(self.optimizer), goals)]
