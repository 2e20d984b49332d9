"""Dropping a residual branch, for the whole batch or for each sample."""

from __future__ import annotations

from ... import _functions as ops
from ... import nn
from ..._core.dtypes import Tensor
from ..._core.places import on_place_of_inputs

__all__ = ["StochasticDepth", "stochastic_depth"]


@on_place_of_inputs
def stochastic_depth(input: Tensor, p: float, mode: str, training: bool = True) -> Tensor:
    if not 0 <= p <= 1 or mode not in ("batch", "row"):
        raise ValueError(f"p has to be between 0 and 1, and mode 'batch' or 'row', but got {p} and {mode!r}")
    if not training or p == 0:
        return input
    shape = [input.shape[0] if mode == "row" else 1] + [1] * (input.ndim - 1)
    kept = ops.bernoulli(ops.empty(shape, dtype=input.dtype), 1 - p)
    return input * (kept / (1 - p) if p < 1 else kept)


class StochasticDepth(nn.Module):
    def __init__(self, p: float, mode: str) -> None:
        super().__init__()
        self.p, self.mode = p, mode

    def forward(self, input: Tensor) -> Tensor:
        return stochastic_depth(input, self.p, self.mode, self.training)

    def extra_repr(self) -> str:
        return f"p={self.p}, mode={self.mode}"


# The function hides this module in `ops`.
vars(stochastic_depth).update(StochasticDepth=StochasticDepth, stochastic_depth=stochastic_depth)
