"""What lets the runtime's schedulers, which serve as helpers too, steer one of Paddle's own optimizers."""

from typing import Any


def check_optimizer(optimizer: Any) -> Any:
    """Paddle's own optimizers have one learning rate, and no groups."""
    if not hasattr(optimizer, "param_groups"):
        optimizer.param_groups = [{"lr": optimizer.get_lr()}]
    return optimizer


def number(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value


def _snapshot(value: Any) -> Any:
    return value


def group_values(optimizer: Any, key: str = "lr") -> list[Any]:
    return [group[key] for group in optimizer.param_groups]


def set_rates(optimizer: Any, rates: Any) -> None:
    for group, rate in zip(optimizer.param_groups, rates):
        group["lr"] = rate
        if "params" not in group:
            optimizer.set_lr(float(rate))


def for_each_group(optimizer: Any, name: str, value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value] * len(check_optimizer(optimizer).param_groups)
