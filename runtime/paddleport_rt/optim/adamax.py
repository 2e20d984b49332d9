"""Adam under the infinity norm."""

from __future__ import annotations

import paddle

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    average_,
    descend_,
    fresh_state,
    options_of,
    scale_,
    shift_,
)
from .optimizer import ParamsT

__all__ = ["Adamax"]


class Adamax(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return fresh_state(param, "exp_avg", "exp_inf")

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        grad, (beta1, beta2) = self._decay(param, grad, options), options["betas"]
        average, largest = average_(state["exp_avg"], grad, beta1), state["exp_inf"]
        paddle.assign(paddle.maximum(scale_(largest, beta2), shift_(paddle.abs(grad), options["eps"])), largest)
        descend_(param, average / largest, options["lr"] / (1 - beta1 ** advance(state)))
