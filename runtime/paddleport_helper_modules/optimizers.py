"""Optimizers for projects that use torch's parameter groups or state, or a rule that Paddle's lack."""

import collections
import math
from typing import Any

import paddle
from paddle import nn

Optimizer = paddle.optimizer.Optimizer
required = object()


class GroupedOptimizer(paddle.optimizer.Optimizer):
    """With torch's `param_groups` and `state`. Paddle's saves no learning rate, and has one for all groups."""

    def __init__(self, params: Any, defaults: dict[str, Any]) -> None:
        super().__init__(0.0, [])
        self.defaults, given = defaults, list(params)
        self.state: dict[Any, Any] = collections.defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        given = param_group["params"]
        param_group.update(self.defaults | param_group, params=[given] if paddle.is_tensor(given) else list(given))
        self.param_groups.append(param_group)
        self._parameter_list += param_group["params"]

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups:
            for parameter in group["params"]:
                parameter.clear_gradient(not set_to_none)

    def get_lr(self) -> Any:
        return self.param_groups[0]["lr"]

    def minimize(self, loss: Any) -> None:
        self.step()

    @property
    def _set_auxiliary_var(self) -> Any:
        raise AttributeError("without this method, GradScaler skips a step with infinite gradients itself")

    def state_dict(self) -> dict[str, Any]:
        parameters = [each for group in self.param_groups for each in group["params"]]
        places = {each: place for place, each in enumerate(parameters)}
        groups = [group | {"params": [places[each] for each in group["params"]]} for group in self.param_groups]
        return {"state": {places[each]: state for each, state in self.state.items()}, "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.state.clear()
        for group, saved in zip(self.param_groups, state_dict["param_groups"], strict=True):
            for parameter, place in zip(group["params"], saved["params"], strict=True):
                for key, value in state_dict["state"].get(place, {}).items():
                    is_tensor = paddle.is_tensor(value)
                    self.state[parameter][key] = paddle.to_tensor(value, place=parameter.place) if is_tensor else value
            group.update(saved, params=group["params"])


class _ByRule(GroupedOptimizer):
    """`_direction` says which way a parameter moves, for a learning rate of one."""

    _direction: Any

    def step(self, closure: Any = None) -> Any:
        loss = closure and paddle.enable_grad()(closure)()
        for group in self.param_groups:
            for parameter in (each for each in group["params"] if each.grad is not None):
                value, gradient, state = parameter.detach(), parameter.grad.detach(), self.state[parameter]
                if value.is_complex():
                    value, gradient = paddle.as_real(value), paddle.as_real(gradient)
                if group["weight_decay"] and group.get("decoupled_weight_decay"):
                    value.scale_(1 - float(group["lr"]) * group["weight_decay"])
                elif group["weight_decay"]:
                    gradient = gradient + value * group["weight_decay"]
                state["step"] = int(state.get("step", 0)) + 1
                value.subtract_(self._direction(gradient, state, group) * float(group["lr"]))
        return loss


def _accumulated(state: dict[str, Any], key: str, decay: float, new: Any) -> Any:
    """Scales what the state holds, which starts as zero, and adds to it."""
    state[key] = state[key].scale_(decay).add_(new) if state.get(key) is not None else new.clone()
    return state[key]


class SGD(_ByRule):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
    ) -> None:
        settings = {"momentum": momentum, "dampening": dampening, "weight_decay": weight_decay, "nesterov": nesterov}
        super().__init__(params, {"lr": lr, **settings})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        if not group["momentum"]:
            return gradient
        is_damped = group["dampening"] and state.get("momentum_buffer") is not None
        damped = gradient * (1 - group["dampening"]) if is_damped else gradient
        velocity = _accumulated(state, "momentum_buffer", group["momentum"], damped)
        return gradient + velocity * group["momentum"] if group["nesterov"] else velocity


class Adam(_ByRule):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
    ) -> None:
        defaults = {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay, "amsgrad": amsgrad}
        super().__init__(params, defaults)

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        (beta1, beta2), step = group["betas"], state["step"]
        mean = _accumulated(state, "exp_avg", beta1, gradient * (1 - beta1))
        square = _accumulated(state, "exp_avg_sq", beta2, gradient.square().scale_(1 - beta2))
        if group["amsgrad"]:
            square = state["max_exp_avg_sq"] = square.maximum(state.get("max_exp_avg_sq", square))
        first, second = 1 - beta1**step, math.sqrt(1 - beta2**step)
        return mean / square.sqrt().scale_(first / second, first * group["eps"])


class AdamW(Adam):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
    ) -> None:
        super().__init__(params, lr, betas, eps, weight_decay, amsgrad)
        for settings in (self.defaults, *self.param_groups):
            settings["decoupled_weight_decay"] = True


class RAdam(_ByRule):
    def __init__(
        self, params: Any, lr: float = 1e-3, betas: Any = (0.9, 0.999), eps: float = 1e-8, weight_decay: float = 0
    ) -> None:
        super().__init__(params, {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        (beta1, beta2), step = group["betas"], state["step"]
        mean = _accumulated(state, "exp_avg", beta1, gradient * (1 - beta1)) / (1 - beta1**step)
        square = _accumulated(state, "exp_avg_sq", beta2, gradient.square() * (1 - beta2))
        longest = 2 / (1 - beta2) - 1
        length = longest - 2 * step * beta2**step / (1 - beta2**step)
        if length <= 5:  # too few steps to trust the variance
            return mean
        trust = (length - 4) * (length - 2) * longest / ((longest - 4) * (longest - 2) * length)
        return mean * math.sqrt(trust * (1 - beta2**step)) / (square.sqrt() + group["eps"])


class Adamax(_ByRule):
    def __init__(
        self, params: Any, lr: float = 2e-3, betas: Any = (0.9, 0.999), eps: float = 1e-8, weight_decay: float = 0
    ) -> None:
        super().__init__(params, {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        (beta1, beta2), size = group["betas"], gradient.abs() + group["eps"]
        mean = _accumulated(state, "exp_avg", beta1, gradient * (1 - beta1))
        state["exp_inf"] = size.maximum(state.get("exp_inf", size) * beta2)
        return mean / (state["exp_inf"] * (1 - beta1 ** state["step"]))


class Adagrad(_ByRule):
    def __init__(
        self, params: Any, lr: float = 1e-2, lr_decay: float = 0, weight_decay: float = 0, *, eps: float = 1e-10
    ) -> None:
        super().__init__(params, {"lr": lr, "lr_decay": lr_decay, "weight_decay": weight_decay, "eps": eps})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        root = _accumulated(state, "sum", 1, gradient.square()).sqrt() + group["eps"]
        return gradient / (root * (1 + (state["step"] - 1) * group["lr_decay"]))


class Adadelta(_ByRule):
    def __init__(
        self, params: Any, lr: float = 1.0, rho: float = 0.9, eps: float = 1e-6, weight_decay: float = 0
    ) -> None:
        super().__init__(params, {"lr": lr, "rho": rho, "eps": eps, "weight_decay": weight_decay})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        rho, eps = group["rho"], group["eps"]
        square = _accumulated(state, "square_avg", rho, gradient.square() * (1 - rho))
        delta = gradient * ((state.get("acc_delta", 0) + eps) / (square + eps)).sqrt()
        _accumulated(state, "acc_delta", rho, delta.square() * (1 - rho))
        return delta


class RMSprop(_ByRule):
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
        settings = {"alpha": alpha, "eps": eps, "momentum": momentum, "centered": centered}
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay, **settings})

    def _direction(self, gradient: Any, state: dict[str, Any], group: dict[str, Any]) -> Any:
        alpha = group["alpha"]
        square = _accumulated(state, "square_avg", alpha, gradient.square() * (1 - alpha))
        if group["centered"]:
            square = square - _accumulated(state, "grad_avg", alpha, gradient * (1 - alpha)).square()
        scaled = gradient / (square.sqrt() + group["eps"])
        return _accumulated(state, "momentum_buffer", group["momentum"], scaled) if group["momentum"] else scaled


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

    def is_enabled(self) -> bool:
        return bool(self.is_enable())


def clip_grad_norm_(parameters: Any, max_norm: float, norm_type: float = 2.0) -> Any:
    """Paddle's goes through the parameters twice, so it clips nothing of a generator."""
    listed = parameters if paddle.is_tensor(parameters) else list(parameters)
    return nn.utils.clip_grad_norm_(listed, max_norm, norm_type)
