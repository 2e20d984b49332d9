"""Operations that copy a tensor's elements into another order."""

from __future__ import annotations

import paddle

from .._core.dims import Dims, as_ints, is_empty, wrap_dim
from .._core.dtypes import Tensor
from .._core.registry import op


@op()
def roll(input: Tensor, shifts: Dims, dims: Dims = None) -> Tensor:
    steps, axes = as_ints(shifts), [] if dims is None else as_ints(dims)
    if len(steps) != max(len(axes), 1):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(steps)}, dims: {len(axes)}")
    if is_empty(input) or not input.ndim:
        return input.clone()
    return paddle.roll(input, steps, [wrap_dim(axis, input.ndim) for axis in axes] or None)
