"""Averaged stochastic gradient descent."""

from __future__ import annotations

from .._core.dtypes import Tensor
from ._update import (
    Options,
    PerParameter,
    State,
    advance,
    average_,
    counter,
    descend_,
    fresh_state,
    options_of,
    scale_,
)
from .optimizer import ParamsT

__all__ = ["ASGD"]


class ASGD(PerParameter):
    _counters = ("step", "eta", "mu")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        lambd: float = 0.0001,
        alpha: float = 0.75,
        t0: float = 1000000.0,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return {**fresh_state(param, "ax"), "eta": counter(options["lr"]), "mu": counter(1.0)}

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        grad, step = self._decay(param, grad, options), advance(state)
        rate, eta = options["lr"], state["eta"].item()
        descend_(scale_(param, 1 - options["lambd"] * eta), grad, eta)
        average_(state["ax"], param, 1 - state["mu"].item())
        state["eta"].fill_(rate / (1 + options["lambd"] * rate * step) ** options["alpha"])
        state["mu"].fill_(1 / max(1, step - options["t0"]))
