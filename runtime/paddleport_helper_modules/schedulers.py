"""Paddle's learning rate schedulers, made as torch's are: from the optimizer that they steer."""

import math
from typing import Any, ClassVar

import paddle

from .optimizers import _groups_of


class _Scheduler(paddle.optimizer.lr.LRScheduler):
    # torch's keywords, and Paddle's.
    keywords: ClassVar[dict[str, str]] = {}

    def __init__(self, optimizer: Any, *args: Any, **kwargs: Any) -> None:
        settings = {self.keywords.get(name, name): value for name, value in kwargs.items()}
        if not isinstance(optimizer._learning_rate, float):
            raise NotImplementedError("a Paddle optimizer has one scheduler; combine the two in a LambdaDecay")
        super().__init__(optimizer.get_lr(), *args, **settings)
        has_floor = getattr(self, "eta_min", 0) or getattr(self, "min_lr", 0)
        if has_floor and any(group["lr"] != optimizer.get_lr() for group in _groups_of(optimizer)):
            raise NotImplementedError("Paddle scales a group's lowest learning rate too; use one optimizer for each")
        self.optimizer = optimizer
        optimizer.set_lr_scheduler(self)

    def get_last_lr(self) -> list[float]:
        return [group["lr"] for group in _groups_of(self.optimizer)]

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.set_state_dict(state_dict)


class StepLR(_Scheduler, paddle.optimizer.lr.StepDecay):
    pass


class MultiStepLR(_Scheduler, paddle.optimizer.lr.MultiStepDecay):
    pass


class ExponentialLR(_Scheduler, paddle.optimizer.lr.ExponentialDecay):
    pass


class CosineAnnealingLR(_Scheduler, paddle.optimizer.lr.CosineAnnealingDecay):
    pass


class CosineAnnealingWarmRestarts(_Scheduler, paddle.optimizer.lr.CosineAnnealingWarmRestarts):
    pass


class LambdaLR(_Scheduler, paddle.optimizer.lr.LambdaDecay):
    def __init__(self, optimizer: Any, lr_lambda: Any) -> None:
        lambdas = lr_lambda if isinstance(lr_lambda, (list, tuple)) else [lr_lambda] * len(_groups_of(optimizer))

        def factor(step: int) -> Any:
            first, *others = {each(step) for each in lambdas}
            if others:
                raise NotImplementedError("a Paddle scheduler scales all groups alike; use one optimizer for each")
            return first

        super().__init__(optimizer, factor)


class LinearLR(_Scheduler, paddle.optimizer.lr.LambdaDecay):
    def __init__(
        self, optimizer: Any, start_factor: float = 1 / 3, end_factor: float = 1.0, total_iters: int = 5
    ) -> None:
        slope = (end_factor - start_factor) / total_iters
        super().__init__(optimizer, lambda step: start_factor + slope * step if step < total_iters else end_factor)


class ConstantLR(_Scheduler, paddle.optimizer.lr.LambdaDecay):
    def __init__(self, optimizer: Any, factor: float = 1 / 3, total_iters: int = 5) -> None:
        super().__init__(optimizer, lambda step: factor if step < total_iters else 1.0)


class PolynomialLR(_Scheduler, paddle.optimizer.lr.LambdaDecay):
    def __init__(self, optimizer: Any, total_iters: int = 5, power: float = 1.0) -> None:
        super().__init__(optimizer, lambda step: (1 - step / total_iters) ** power if step < total_iters else 0.0)


class OneCycleLR(_Scheduler, paddle.optimizer.lr.LambdaDecay):
    """Paddle's leaves the momentum as it is."""

    def __init__(
        self,
        optimizer: Any,
        max_lr: Any,
        total_steps: int | None = None,
        epochs: int = 0,
        steps_per_epoch: int = 0,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: float = 0.85,
        max_momentum: float = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
    ) -> None:
        groups, last = optimizer.param_groups, (total_steps or epochs * steps_per_epoch) - 1
        peak = pct_start * (last + 1) - 1
        for group, highest in zip(groups, max_lr if isinstance(max_lr, (list, tuple)) else [max_lr] * len(groups)):
            group["lr"] = highest

        def factor(step: int) -> float:
            if step > last + 1:
                raise ValueError(f"the cycle has {last + 1} steps, and this is step {step}")
            progress = step / peak if step <= peak else (last - step) / (last - peak)
            height = (1 - math.cos(math.pi * progress)) / 2 if anneal_strategy == "cos" else progress
            for group in groups * cycle_momentum:
                group["beta1" if "beta1" in group else "momentum"] = (
                    max_momentum + (base_momentum - max_momentum) * height
                )
            lowest = 1 / div_factor / (1 if step <= peak else final_div_factor)
            return lowest + (1 - lowest) * height

        super().__init__(optimizer, factor)


class ReduceLROnPlateau(_Scheduler, paddle.optimizer.lr.ReduceOnPlateau):
    keywords: ClassVar[dict[str, str]] = {"eps": "epsilon"}

    def step(self, metrics: Any, epoch: int | None = None) -> None:
        super().step(float(metrics.item() if paddle.is_tensor(metrics) else metrics), epoch)
