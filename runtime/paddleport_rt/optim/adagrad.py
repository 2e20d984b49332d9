"""Adagrad."""

from __future__ import annotations

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from .._core.errors import refuse
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    constant,
    counter,
    descend_,
    filled,
    is_single,
    options_of,
)
from .optimizer import ParamsT

__all__ = ["Adagrad"]


class Adagrad(PerParameter):
    _takes_sparse_gradients = True

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, options_of(locals()))
        for group in self.param_groups:  # unlike the others, it has state before its first step
            for param in group["params"]:
                self.state[param] = self._initial_state(param, self.defaults)

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return {"step": counter(), "sum": filled(param, self.defaults["initial_accumulator_value"])}

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        grad = self._decay(param, grad, options)
        rate = options["lr"] / (1 + (advance(state) - 1) * options["lr_decay"])
        if is_single(param):
            _C_ops.adagrad_(param, grad, state["sum"], constant(rate, param), None, options["eps"], False)
        else:
            descend_(param, grad / (paddle.sqrt(_C_ops.add_(state["sum"], grad * grad)) + options["eps"]), rate)

    def share_memory(self) -> None:
        refuse("torch.optim.Adagrad.share_memory", "Paddle cannot train one parameter from several processes")
