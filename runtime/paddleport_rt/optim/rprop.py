"""Resilient backpropagation."""

from __future__ import annotations

import paddle

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    descend_,
    filled,
    fresh_state,
    options_of,
    zeros,
)
from .optimizer import ParamsT

__all__ = ["Rprop"]


class Rprop(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-06, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"Invalid eta values: {etas[0]}, {etas[1]}")
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return {**fresh_state(param, "prev"), "step_size": filled(param, options["lr"])}

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        advance(state)
        (shrink, grow), sizes, agreement = options["etas"], state["step_size"], grad * state["prev"]
        changed = paddle.where(agreement > 0, sizes * grow, paddle.where(agreement < 0, sizes * shrink, sizes))
        paddle.assign(paddle.clip(changed, *map(float, options["step_sizes"])), sizes)
        paddle.assign(paddle.where(agreement < 0, zeros(param), grad), state["prev"])
        descend_(param, paddle.sign(state["prev"]) * sizes, 1.0)
