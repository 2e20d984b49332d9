"""RMSprop. Paddle's own kernel adds epsilon under the root, so it is of no use here."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    average_,
    average_square_,
    descend_,
    fresh_state,
    options_of,
    scale_,
    shift_,
)
from .optimizer import ParamsT

__all__ = ["RMSprop"]


class RMSprop(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        alpha: float = 0.99,
        eps: float = 1e-08,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        extras = ["momentum_buffer"] * (options["momentum"] > 0) + ["grad_avg"] * options["centered"]
        return fresh_state(param, "square_avg", *extras)

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        advance(state)
        grad, alpha = self._decay(param, grad, options), options["alpha"]
        variance = average_square_(state["square_avg"], grad, alpha)
        if options["centered"]:
            variance = variance - paddle.square(average_(state["grad_avg"], grad, alpha))
        direction = _C_ops.divide(grad, shift_(_C_ops.sqrt(variance), options["eps"]))
        if options["momentum"]:
            direction = _C_ops.add_(scale_(state["momentum_buffer"], options["momentum"]), direction)
        descend_(param, direction, options["lr"])
