"""Adadelta."""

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
    constant,
    descend_,
    fresh_state,
    is_single,
    options_of,
)
from .optimizer import ParamsT

__all__ = ["Adadelta"]


class Adadelta(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-06,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if rho > 1:
            raise ValueError(f"Invalid rho value: {rho}")
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return fresh_state(param, "square_avg", "acc_delta")

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        advance(state)
        grad, rho, eps = self._decay(param, grad, options), options["rho"], options["eps"]
        squares, deltas = state["square_avg"], state["acc_delta"]
        if is_single(param):
            _C_ops.adadelta_(param, grad, squares, deltas, constant(options["lr"], param), None, rho, eps, False)
            return
        delta = paddle.sqrt((deltas + eps) / (average_(squares, grad * grad, rho) + eps)) * grad
        average_(deltas, delta * delta, rho)
        descend_(param, delta, options["lr"])
