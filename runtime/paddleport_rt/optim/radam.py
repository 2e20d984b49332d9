"""RAdam: Adam that uses the second moment only after enough steps."""

from __future__ import annotations

import math

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    adam_,
    advance,
    descend_,
    fresh_state,
    options_of,
)
from .adam import corrections
from .optimizer import ParamsT

__all__ = ["RAdam"]


class RAdam(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return fresh_state(param, "exp_avg", "exp_avg_sq")

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        grad, step = self._decay(param, grad, options), advance(state)
        betas, moments = options["betas"], (state["exp_avg"], state["exp_avg_sq"], None)
        first, second = corrections(param, betas, step)
        limit = 2 / (1 - betas[1]) - 1
        length = limit - 2 * step * betas[1] ** step / (1 - betas[1] ** step)
        if length > 5:
            trust = math.sqrt((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length))
            adam_(param, grad, moments, betas, options["lr"] * trust * second / first, options["eps"])
        else:
            adam_(param, grad, moments, betas, 0.0, 1.0)
            descend_(param, state["exp_avg"], options["lr"] / first)
