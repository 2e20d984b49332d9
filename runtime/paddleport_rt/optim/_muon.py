"""Muon, which orthogonalizes the momentum of a matrix."""

from __future__ import annotations

import math

import paddle

from .._core.dtypes import COMPLEX, Tensor, cast, kind
from ._update import (
    Options,
    PerParameter,
    State,
    average_,
    descend_,
    options_of,
    scale_,
    zeros,
)
from .optimizer import ParamsT

__all__ = ["Muon"]


def _rounded(tensor: Tensor) -> Tensor:
    """torch iterates in bfloat16, for which Paddle has no CPU kernels."""
    return cast(cast(tensor, paddle.bfloat16), paddle.float32)


def _orthogonalize(matrix: Tensor, options: Options) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T, options).T
    matrix, (linear, cubic, quintic) = _rounded(matrix), options["ns_coefficients"]
    matrix = _rounded(matrix / _rounded(paddle.clip(paddle.sqrt(paddle.sum(matrix * matrix)), options["eps"])))
    for _ in range(options["ns_steps"]):
        gram = _rounded(paddle.matmul(matrix, matrix, transpose_y=True))
        matrix = _rounded(linear * matrix + _rounded(cubic * gram + quintic * (gram @ gram)) @ matrix)
    return matrix


class Muon(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-07,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        if adjust_lr_fn not in (None, "original", "match_rms_adamw"):
            raise ValueError(f"Adjust learning rate function {adjust_lr_fn} is not supported")
        super().__init__(params, options_of(locals()))
        if any(param.ndim != 2 for group in self.param_groups for param in group["params"]):
            raise ValueError("Muon only supports 2D parameters")

    def _initial_state(self, param: Tensor, options: Options) -> State:
        if kind(param.dtype) == COMPLEX:
            raise RuntimeError("Muon does not support complex parameters")
        return {"momentum_buffer": zeros(param)}

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        momentum, (rows, columns) = options["momentum"], param.shape
        update = average_(state["momentum_buffer"], grad, momentum)
        if options["nesterov"]:
            update = grad * (1 - momentum) + update * momentum
        like_adamw = options["adjust_lr_fn"] == "match_rms_adamw"
        adjustment = 0.2 * math.sqrt(max(rows, columns)) if like_adamw else math.sqrt(max(1, rows / columns))
        scale_(param, 1 - options["lr"] * options["weight_decay"])
        descend_(param, cast(_orthogonalize(update, options), param.dtype), options["lr"] * adjustment)
