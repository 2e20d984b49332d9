"""Adafactor, which keeps the second moment of a matrix as a row and a column."""

from __future__ import annotations

import paddle

from .._core.dtypes import COMPLEX, Tensor, kind
from .._ops.reductions.sums import mean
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
    zeros,
)
from .optimizer import ParamsT

__all__ = ["Adafactor"]


def _root_mean_square(tensor: Tensor) -> Tensor:
    return paddle.sqrt(mean(tensor * tensor))


class Adafactor(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        beta2_decay: float = -0.8,
        eps: tuple[float | None, float] = (None, 0.001),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        if beta2_decay > 0 or d < 1 or min(eps[0] or 0, eps[1]) < 0:
            raise ValueError(f"Expected beta2_decay <= 0, d >= 1 and eps >= 0, but got {beta2_decay}, {d} and {eps}")
        super().__init__(params, options_of(locals()))

    def _initial_state(self, param: Tensor, options: Options) -> State:
        if kind(param.dtype) == COMPLEX:
            raise RuntimeError("Adafactor does not support complex parameters")
        if param.ndim < 2:
            return fresh_state(param, "variance")
        return {"step": counter(), "row_var": zeros(param[..., :1]), "col_var": zeros(param[..., :1, :])}

    def _step_one(self, param: Tensor, grad: Tensor, options: Options) -> None:
        tiny, smallest_scale = options["eps"]
        eps = paddle.finfo(param.dtype).eps if tiny is None else tiny, smallest_scale
        super()._step_one(param, grad, {**options, "eps": eps})

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        step, (tiny, smallest_scale) = advance(state), options["eps"]
        decay, squares = 1 - step ** options["beta2_decay"], grad * grad
        scale = paddle.clip(_root_mean_square(param), smallest_scale)
        scale_(param, 1 - options["lr"] * options["weight_decay"])
        if param.ndim < 2:
            variance = average_(state["variance"], squares, decay)
        else:
            rows = average_(state["row_var"], mean(squares, -1, keepdim=True), decay)
            columns = average_(state["col_var"], mean(squares, -2, keepdim=True), decay)
            variance = rows * columns / paddle.clip(mean(rows, -2, keepdim=True), tiny)
        update = grad * paddle.rsqrt(paddle.clip(variance, tiny * tiny))
        scale = scale / paddle.clip(_root_mean_square(update) / options["d"], 1.0)
        descend_(param, update * scale, min(options["lr"], step**-0.5))
