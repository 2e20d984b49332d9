"""Adam with Nesterov momentum."""

from __future__ import annotations

import paddle

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    adam_,
    advance,
    counter,
    descend_,
    fresh_state,
    options_of,
    scale_,
)
from .adam import corrections
from .optimizer import ParamsT

__all__ = ["NAdam"]


class NAdam(PerParameter):
    _counters = ("step", "mu_product")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        momentum_decay: float = 0.004,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return {**fresh_state(param, "exp_avg", "exp_avg_sq"), "mu_product": counter(1.0)}

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        grad, step = self._decay(param, grad, options), advance(state)
        betas, correction = options["betas"], corrections(param, options["betas"], step)[1]
        now, coming = (betas[0] * (1 - 0.5 * 0.96 ** (at * options["momentum_decay"])) for at in (step, step + 1))
        product = scale_(state["mu_product"], now).item()
        rate, eps = options["lr"] * correction, options["eps"] * correction
        moments = state["exp_avg"], state["exp_avg_sq"], None
        adam_(param, grad, moments, betas, rate * coming / (1 - product * coming), eps)
        descend_(param, grad / (paddle.sqrt(state["exp_avg_sq"]) + eps), rate * (1 - now) / (1 - product))
