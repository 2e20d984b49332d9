"""Schedulers made of other schedulers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..optimizer import Optimizer
from ._base import LRScheduler, group_values, set_rates
from ._plateau import ReduceLROnPlateau


class _Combined(LRScheduler):
    def __init__(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None) -> None:
        name = type(self).__name__
        if not schedulers:
            raise ValueError(f"{name} was given no schedulers")
        self.optimizer, self._schedulers = optimizer or schedulers[0].optimizer, schedulers
        for scheduler in schedulers:
            needs_metric = isinstance(scheduler, ReduceLROnPlateau)
            if needs_metric:
                raise ValueError(f"{name} does not support `ReduceLROnPlateau`, whose `step` needs a metric.")
            if scheduler.optimizer != self.optimizer:
                raise ValueError(f"the schedulers of {name} must share one optimizer")

    def state_dict(self) -> dict[str, Any]:
        return {**super().state_dict(), "_schedulers": [scheduler.state_dict() for scheduler in self._schedulers]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict({**state_dict, "_schedulers": self._schedulers})
        for scheduler, state in zip(self._schedulers, state_dict["_schedulers"]):
            scheduler.load_state_dict(state)


def _undo_initial_step(scheduler: LRScheduler) -> None:
    if isinstance(scheduler, _Combined):
        for part in scheduler._schedulers:
            _undo_initial_step(part)
    elif hasattr(scheduler, "last_epoch"):
        scheduler.last_epoch -= 1


class SequentialLR(_Combined):
    def __init__(
        self, optimizer: Optimizer, schedulers: list[LRScheduler], milestones: list[int], last_epoch: int = -1
    ) -> None:
        super().__init__(schedulers, optimizer)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                f"Expected one more scheduler than milestones, got {len(schedulers)} and {len(milestones)}"
            )
        self._milestones, self.last_epoch = milestones, last_epoch + 1
        # Each part set the rates when it was made; only the first should have.
        set_rates(optimizer, group_values(optimizer, "initial_lr"))
        _undo_initial_step(self)
        schedulers[0]._initial_step()
        self._last_lr = schedulers[0].get_last_lr()

    def step(self) -> None:  # type: ignore[override]
        epoch = self.last_epoch = self.last_epoch + 1
        running = self._schedulers[sum(milestone <= epoch for milestone in self._milestones)]
        if epoch in self._milestones:
            # It takes over now, and starts at its own epoch 0, whatever rate the one before it left.
            running._update_lr(0)
        else:
            running.step()
        self._last_lr = running.get_last_lr()


class ChainedScheduler(_Combined):
    def __init__(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None) -> None:
        super().__init__(schedulers, optimizer)
        self._last_lr = group_values(self.optimizer)

    def step(self) -> None:  # type: ignore[override]
        for scheduler in self._schedulers:
            scheduler.step()
        self._last_lr = group_values(self.optimizer)
