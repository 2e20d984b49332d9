"""Stochastic gradient descent."""

from __future__ import annotations

from typing import Any

from paddle import _C_ops

from .._core.dtypes import Tensor
from ..sparse._rows import DenseRows, dense_and_rows, distinct
from ._update import (
    Options,
    PerParameter,
    State,
    check_suits_sparse,
    constant,
    descend_,
    is_single,
    options_of,
    scale_,
    zeros,
)
from .optimizer import ParamsT

__all__ = ["SGD"]


class SGD(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("nesterov=True needs momentum > 0 and dampening == 0")
        super().__init__(params, options_of(locals()))

    def _has_state(self, options: Options) -> bool:
        return bool(options["momentum"])

    def _initial_state(self, param: Tensor, options: Options) -> State:
        return {}

    def _step_sparse(self, param: Tensor, grad: Any, options: Options) -> None:
        """torch's momentum is sparse too, unless a dense gradient started it."""
        check_suits_sparse(self, options)
        dense, *rows = dense_and_rows(grad)
        state = self.state[param] if options["momentum"] else {}
        is_sparse = (before := state.get("momentum_buffer")) is None or not before.is_dense()
        if is_sparse and before is not None:
            state["momentum_buffer"], earlier = dense_and_rows(before)
            rows.append(earlier)
        self._step_one(param, dense, options)
        if is_sparse and (velocity := state.get("momentum_buffer")) is not None:
            state["momentum_buffer"] = (
                DenseRows(velocity, distinct(param.shape[0], *rows))
                if grad.sparse_dim() == 1
                else velocity.to_sparse(grad.sparse_dim())
            )

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        rate, momentum, velocity = options["lr"], options["momentum"], state.get("momentum_buffer")
        if momentum and velocity is not None and is_single(param) and not options["dampening"]:
            decay = float(options["weight_decay"])
            settings = momentum, options["nesterov"], "l2_decay" if decay else "", decay
            _C_ops.momentum_(param, grad, velocity, constant(rate, param), None, *settings, False, 1.0)
            return
        grad = self._decay(param, grad, options)
        if momentum:
            if velocity is None:
                velocity = state["momentum_buffer"] = _C_ops.add_(zeros(param), grad)
            else:
                _C_ops.add_(scale_(velocity, momentum), grad * (1 - options["dampening"]))
            grad = grad + velocity * momentum if options["nesterov"] else velocity
        descend_(param, grad, rate)
