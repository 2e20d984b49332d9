"""torch's parameter groups on Paddle's optimizers, and the optimizers whose defaults or rules differ."""

from collections.abc import Iterator, MutableMapping
from typing import Any

import paddle


def groups(parameters: Any, lr: float) -> list[Any]:
    """torch's parameter groups as Paddle's, in which a group's learning rate multiplies the optimizer's."""
    converted = []
    for group in parameters:
        if isinstance(group, dict):
            group = dict(group, params=[group["params"]] if paddle.is_tensor(group["params"]) else list(group["params"]))
            group |= dict(zip(("beta1", "beta2"), group.pop("betas", ())))
            group |= {new: group.pop(old) for old, new in (("eps", "epsilon"), ("nesterov", "use_nesterov")) if old in group}
            group |= {"learning_rate": group.pop("lr") / lr} if "lr" in group else {}
            group |= {"weight_decay": float(group["weight_decay"])} if "weight_decay" in group else {}
        converted.append(group)
    return converted


class _Group(MutableMapping[str, Any]):
    """One of an optimizer's groups, with its learning rate under torch's key."""

    def __init__(self, optimizer: Any, group: dict[str, Any]) -> None:
        self._optimizer, self._group = optimizer, group

    def __getitem__(self, key: str) -> Any:
        return self._optimizer.get_lr() * self._group.get("learning_rate", 1) if key == "lr" else self._group[key]

    def __setitem__(self, key: str, value: Any) -> None:
        has_groups = isinstance(self._optimizer._param_groups[0], dict)
        if key == "lr" and not has_groups:
            self._optimizer.set_lr(float(value))
        elif key == "lr":
            self._group["learning_rate"] = float(value) / self._optimizer.get_lr()
            for parameter in self._group["params"]:
                parameter.optimize_attr["learning_rate"] = self._group["learning_rate"]
        elif key in ("weight_decay", "momentum", "betas", "eps"):
            raise NotImplementedError(f"Paddle's optimizers fix {key} when they are made; make a new one")
        else:
            self._group[key] = value

    def __delitem__(self, key: str) -> None:
        del self._group[key]

    def __iter__(self) -> Iterator[str]:
        return iter(["lr", *self._group])

    def __len__(self) -> int:
        return len(self._group) + 1


def param_groups(optimizer: Any) -> Any:
    """As torch's attribute of that name."""
    if hasattr(optimizer, "param_groups"):
        return optimizer.param_groups
    found = optimizer._param_groups
    if not isinstance(found[0], dict):
        found = vars(optimizer).setdefault("only_group", [{"params": found}])
    return [_Group(optimizer, group) for group in found]


class SGD(paddle.optimizer.Momentum):
    def __init__(self, params: Any, lr: float = 1e-3, momentum: float = 0, *, weight_decay: float = 0, nesterov: bool = False) -> None:
        super().__init__(float(lr), float(momentum), groups(params, lr), nesterov, float(weight_decay))


class _Adam(paddle.optimizer.Optimizer):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float | None = None,
        amsgrad: bool = False,
    ) -> None:
        decay = self.default_decay if weight_decay is None else float(weight_decay)
        super().__init__(float(lr), float(betas[0]), float(betas[1]), eps, groups(params, lr), decay, amsgrad=amsgrad)


class Adam(_Adam, paddle.optimizer.Adam):
    default_decay = 0.0


class AdamW(_Adam, paddle.optimizer.AdamW):
    default_decay = 0.01


class RMSprop(paddle.optimizer.Optimizer):
    """Paddle's adds epsilon under the root, and its momentum includes the learning rate."""

    def __init__(
        self,
        params: Any,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
    ) -> None:
        super().__init__(float(lr), groups(params, lr), float(weight_decay))
        self._settings = {"alpha": alpha, "epsilon": eps, "momentum": momentum, "centered": centered}

    def _create_accumulators(self, block: Any, parameters: Any) -> None:
        for parameter in parameters["params"] if isinstance(parameters, dict) else parameters:
            for name in ("square", "mean", "velocity"):
                if parameter.name not in self._accumulators[name]:
                    self._add_accumulator(name, parameter)

    def _append_optimize_op(self, block: Any, param_and_grad: Any) -> None:
        group = self._settings | (param_and_grad if isinstance(param_and_grad, dict) else {"params": param_and_grad})
        parameter, gradient = group["params"]
        square, mean, velocity = (self._get_accumulator(name, parameter) for name in ("square", "mean", "velocity"))
        square.lerp_(gradient * gradient, 1 - group["alpha"])
        variance = square - mean.lerp_(gradient, 1 - group["alpha"]).square() if group["centered"] else square
        velocity.scale_(group["momentum"]).add_(gradient / (variance.sqrt() + group["epsilon"]))
        parameter.detach().subtract_(velocity * (self.get_lr() * parameter.optimize_attr["learning_rate"]))


class GradScaler(paddle.amp.GradScaler):
    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        super().__init__(enabled and device != "cpu", init_scale, growth_factor, backoff_factor, growth_interval)

    def get_scale(self) -> float:
        return float(self._scale.item()) if self.is_enable() else 1.0
