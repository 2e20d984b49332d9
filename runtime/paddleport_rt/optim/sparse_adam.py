"""Adam on only those rows of an embedding that were looked up."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.places import on_place_of_inputs
from ..sparse._rows import dense_and_rows, distinct
from ._update import Options, PerParameter, State, options_of, zeros
from .optimizer import ParamsT

__all__ = ["SparseAdam"]


class SparseAdam(PerParameter):
    _counters = ()  # torch keeps this one's step as a Python number

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, options_of(locals()))

    def _step_one(self, param: Tensor, grad: Tensor, options: Options) -> None:
        raise RuntimeError("SparseAdam does not support dense gradients; use Adam")

    def _step_sparse(self, param: Tensor, grad: Any, options: Options) -> None:
        if grad.sparse_dim() != 1:
            refuse("torch.optim.SparseAdam", "it updates whole rows here; make the gradient with to_sparse(1)")
        self._step_rows(param, *dense_and_rows(grad), options)

    @on_place_of_inputs
    def _step_rows(self, param: Tensor, grad: Tensor, used: Any, options: Options) -> None:
        state: State = self.state[param]
        if not state:
            state.update(step=0, exp_avg=zeros(param), exp_avg_sq=zeros(param))
        state["step"] += 1
        if not used.size:
            return
        rows, (beta1, beta2) = paddle.to_tensor(distinct(param.shape[0], used), place=param.place), options["betas"]
        grad = paddle.gather(-grad if options["maximize"] else grad, rows)
        average = paddle.gather(state["exp_avg"], rows) * beta1 + grad * (1 - beta1)
        square = paddle.gather(state["exp_avg_sq"], rows) * beta2 + grad * grad * (1 - beta2)
        rate = options["lr"] * math.sqrt(1 - beta2 ** state["step"]) / (1 - beta1 ** state["step"])
        moved = paddle.gather(param, rows) - rate * average / (paddle.sqrt(square) + options["eps"])
        for table, values in ((state["exp_avg"], average), (state["exp_avg_sq"], square), (param, moved)):
            paddle.scatter_(table.detach(), rows, values)
