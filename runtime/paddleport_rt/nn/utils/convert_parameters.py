"""All of a model's parameters as one vector."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ... import _functions as ops
from ..._core.dtypes import Tensor, is_tensor
from ..._core.new_memory import replace_memory

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    return ops.cat([ops.reshape(parameter, [-1]) for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Each parameter comes to share memory with its stretch of `vec`."""
    if not is_tensor(vec):
        raise TypeError(f"expected a Tensor, but got: {type(vec).__name__}")
    start = 0
    for parameter in parameters:
        stop = start + math.prod(parameter.shape)
        replace_memory(parameter, ops.reshape(vec.detach()[start:stop], parameter.shape))
        start = stop
