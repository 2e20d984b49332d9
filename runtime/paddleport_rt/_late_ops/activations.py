"""The method forms of `torch.nn.functional`, which loads on first use."""

from __future__ import annotations

from .._core.dtypes import Tensor
from .._core.registry import op


@op()
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    from ..nn import functional

    return functional.hardshrink(input, lambd)


@op()
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    from ..nn import functional

    return functional.prelu(input, weight)
