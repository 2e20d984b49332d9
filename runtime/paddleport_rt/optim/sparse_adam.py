"""Adam for sparse gradients, which converted code does not have."""

from __future__ import annotations

from .._core.dtypes import Tensor
from .._core.errors import refuse
from ._update import (
    Options,
    PerParameter,
    options_of,
)
from .optimizer import ParamsT

__all__ = ["SparseAdam"]


class SparseAdam(PerParameter):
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
        refuse("torch.optim.SparseAdam", "sparse gradients are not supported; use Adam with dense ones")
