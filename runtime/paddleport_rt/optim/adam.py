"""Adam."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    adam_,
    advance,
    fresh_state,
    is_single,
    options_of,
)
from .optimizer import ParamsT

__all__ = ["Adam"]


def corrections(param: Tensor, betas: Any, step: float) -> tuple[float, float]:
    """The bias corrections of both moments, for the betas as the kernel rounds them."""
    first, second = _as_float32(*betas) if is_single(param) else betas
    return 1 - first**step, math.sqrt(1 - second**step)


@functools.lru_cache(maxsize=16)
def _as_float32(*betas: float) -> list[float]:
    return np.array(betas, np.float32).tolist()


class Adam(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return fresh_state(param, "exp_avg", "exp_avg_sq", *["max_exp_avg_sq"] * options["amsgrad"])

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        betas, rate, decay = options["betas"], options["lr"], options["weight_decay"]
        first, second = corrections(param, betas, advance(state))
        moments = state["exp_avg"], state["exp_avg_sq"], state["max_exp_avg_sq"] if options["amsgrad"] else None
        if decay and options["decoupled_weight_decay"] and is_single(param):
            decay *= first / second  # the kernel multiplies it by the corrected rate
        elif decay:
            grad, decay = self._decay(param, grad, options), 0.0
        adam_(param, grad, moments, betas, rate * second / first, options["eps"] * second, decay)
