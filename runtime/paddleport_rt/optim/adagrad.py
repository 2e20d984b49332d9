"""Adagrad."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import _C_ops

from .._core.dtypes import Tensor
from .._core.errors import refuse
from ..sparse._rows import dense_and_rows
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    check_suits_sparse,
    constant,
    counter,
    descend_,
    filled,
    is_single,
    options_of,
)
from .optimizer import ParamsT

__all__ = ["Adagrad"]

_TINY = 1e-37


class Adagrad(PerParameter):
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

    def _step_sparse(self, param: Tensor, grad: Any, options: Options) -> None:
        check_suits_sparse(self, options)
        # With no epsilon, a row that has never had a gradient would get 0 / 0.
        self._step_one(param, dense_and_rows(grad)[0], {**options, "eps": options["eps"] or _TINY})

    def share_memory(self) -> None:
        refuse("torch.optim.Adagrad.share_memory", "Paddle cannot train one parameter from several processes")
