"""torch's parameter groups on Paddle's optimizers, and the optimizers whose defaults or rules differ."""

from typing import Any, ClassVar

import paddle
from paddle import nn


def _groups(parameters: Any, lr: float) -> list[dict[str, Any]]:
    """torch's parameter groups as Paddle's, in which a group's learning rate multiplies the optimizer's."""
    given: list[Any] = list(parameters)
    converted = []
    for old in given if isinstance(given[0], dict) else [{"params": given}]:
        group: dict[str, Any] = dict(
            old, params=[old["params"]] if paddle.is_tensor(old["params"]) else list(old["params"])
        )
        group |= dict(zip(("beta1", "beta2"), group.pop("betas", ())))
        group |= {new: group.pop(key) for key, new in _Group.keys_in_paddle.items() if key in group}
        group |= {"weight_decay": float(group["weight_decay"])} if "weight_decay" in group else {}
        group["learning_rate"] = group.pop("lr", lr) / (lr or 1)
        converted.append(group)
    return converted


class _Group(dict[str, Any]):
    """One of an optimizer's groups, under torch's keys."""

    keys_in_paddle: ClassVar = {"eps": "epsilon", "nesterov": "use_nesterov"}

    def __init__(self, optimizer: Any, group: dict[str, Any]) -> None:
        self._optimizer, self._group = optimizer, group
        super().__init__(group, lr=self["lr"])

    def __getitem__(self, key: str) -> Any:
        if key == "lr":
            return self._optimizer.get_lr() * self._group["learning_rate"]
        return (self["beta1"], self["beta2"]) if key == "betas" else self._group[self.keys_in_paddle.get(key, key)]

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        if key == "lr":
            self._group["learning_rate"] = float(value) / self._optimizer.get_lr()
        elif key == "betas":
            self._group |= {"beta1": value[0], "beta2": value[1]}
        else:
            self._group[self.keys_in_paddle.get(key, key)] = float(value) if key == "weight_decay" else value


def _groups_of(optimizer: Any) -> list[_Group]:
    found = optimizer._param_groups if isinstance(optimizer._param_groups[0], dict) else [{"learning_rate": 1}]
    for group in found:
        group |= optimizer._default_dict | group
    return [_Group(optimizer, each) for each in found]


class _Optimizer(paddle.optimizer.Optimizer):
    """With torch's groups and saved state. Paddle saves no learning rate, and keys by names that vary between runs."""

    # torch's name for each of Paddle's accumulators.
    state_names: ClassVar[dict[str, str]] = {}
    param_groups = property(_groups_of)

    def _add_param_group(self, param_group: dict[str, Any]) -> None:
        """Paddle leaves a group's settings on its parameters, where the next optimizer would find them."""
        self._param_groups.append(self._default_dict | param_group)

    def step(self, *closure: Any) -> Any:
        lent = [(each, group._group) for group in self.param_groups for each in group["params"]]
        for parameter, group in lent:
            decay = group.get("weight_decay") if not isinstance(self, paddle.optimizer.AdamW) else None
            parameter.regularizer = paddle.regularizer.L2Decay(decay) if isinstance(decay, float) else None
            parameter.optimize_attr = {"learning_rate": group.get("learning_rate", 1.0)}
        try:
            return super().step(*closure)
        finally:
            for parameter, _ in lent:
                parameter.regularizer, parameter.optimize_attr = None, {"learning_rate": 1.0}

    def _all_parameters(self) -> list[Any]:
        return [each for group in self.param_groups for each in group["params"]]

    def state_dict(self) -> dict[str, Any]:
        places = {each.name: place for place, each in enumerate(self._all_parameters())}
        state: dict[int, Any] = {}
        for accumulator, tensors in self._accumulators.items():
            for name, tensor in tensors.items():
                state.setdefault(places[name], {})[self.state_names.get(accumulator, accumulator)] = tensor
        groups = [{"lr": each["lr"], "params": [places[p.name] for p in each["params"]]} for each in self.param_groups]
        return {"state": state, "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        parameters, paddles = self._all_parameters(), {new: old for old, new in self.state_names.items()}
        for group, saved in zip(self.param_groups, state_dict["param_groups"], strict=True):
            group["lr"] = saved["lr"]
        for place, state in state_dict["state"].items():
            for key, value in state.items():
                self._accumulators[paddles.get(key, key)][parameters[place].name] = paddle.to_tensor(value)


class SGD(_Optimizer, paddle.optimizer.Momentum):
    state_names: ClassVar[dict[str, str]] = {"velocity": "momentum_buffer"}

    def __init__(
        self, params: Any, lr: float = 1e-3, momentum: float = 0, *, weight_decay: float = 0, nesterov: bool = False
    ) -> None:
        super().__init__(float(lr or 1), float(momentum), _groups(params, lr), nesterov, float(weight_decay))


class _Adam(_Optimizer):
    state_names: ClassVar[dict[str, str]] = {
        "moment1": "exp_avg",
        "moment2": "exp_avg_sq",
        "moment2_max": "max_exp_avg_sq",
    }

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
        super().__init__(
            float(lr or 1), float(betas[0]), float(betas[1]), eps, _groups(params, lr), decay, amsgrad=amsgrad
        )

    def _append_optimize_op(self, block: Any, param_and_grad: Any) -> Any:
        """Paddle keeps a running power of each beta. torch counts steps, so that a beta may change."""
        parameter = param_and_grad["params"][0]
        count = self._accumulators["step"].get(parameter.name, 0) + 1
        self._accumulators["step"][parameter.name] = count
        for beta in ("beta1", "beta2"):
            self._accumulators[f"{beta}_pow_acc"][parameter.name].fill_(param_and_grad[beta] ** int(count))
        return super()._append_optimize_op(block, param_and_grad)


class Adam(_Adam, paddle.optimizer.Adam):
    default_decay = 0.0


class AdamW(_Adam, paddle.optimizer.AdamW):
    default_decay = 0.01


class Adagrad(_Optimizer, paddle.optimizer.Adagrad):
    state_names: ClassVar[dict[str, str]] = {"moment": "sum"}

    def __init__(self, params: Any, lr: float = 1e-2, *, weight_decay: float = 0, eps: float = 1e-10) -> None:
        super().__init__(float(lr or 1), eps, _groups(params, lr), float(weight_decay))


class Adadelta(_Optimizer, paddle.optimizer.Adadelta):
    state_names: ClassVar[dict[str, str]] = {"_avg_squared_grad": "square_avg", "_avg_squared_update": "acc_delta"}

    def __init__(
        self, params: Any, lr: float = 1.0, rho: float = 0.9, eps: float = 1e-6, weight_decay: float = 0
    ) -> None:
        super().__init__(float(lr or 1), eps, rho, _groups(params, lr), float(weight_decay))


class RMSprop(_Optimizer):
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
        super().__init__(float(lr or 1), _groups(params, lr), float(weight_decay))
        self._default_dict |= {"alpha": alpha, "epsilon": eps, "momentum": momentum, "centered": centered}

    def _create_accumulators(self, block: Any, parameters: Any) -> None:
        for parameter in parameters["params"]:
            for name in ("square_avg", "grad_avg", "momentum_buffer"):
                if parameter.name not in self._accumulators[name]:
                    self._add_accumulator(name, parameter)

    def _append_optimize_op(self, block: Any, param_and_grad: Any) -> None:
        group = self._default_dict | param_and_grad
        parameter, gradient = group["params"]
        square, mean, velocity = (
            self._get_accumulator(name, parameter) for name in ("square_avg", "grad_avg", "momentum_buffer")
        )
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


def clip_grad_norm_(parameters: Any, max_norm: float, norm_type: float = 2.0) -> Any:
    """Paddle's goes through the parameters twice, so it clips nothing of a generator."""
    return nn.utils.clip_grad_norm_(
        parameters if paddle.is_tensor(parameters) else list(parameters), max_norm, norm_type
    )
