"""Rounding to a quantized grid while staying in floating point, with a straight-through gradient."""

from __future__ import annotations

from typing import Any

from ..._core.dims import wrap_dim
from ..._core.dtypes import Tensor, cast, is_tensor
from ..._core.promotion import as_dtype
from ..._core.registry import op
from ..._core.surrogates import with_gradient_of
from .operands import working_dtype
from .rounding import round
from .selection import clamp, masked_fill


def _on_grid(input: Tensor, scale: Any, zero_point: Any, low: int, high: int) -> Tensor:
    if low > high:
        raise RuntimeError("quant_min is above quant_max")
    dtype = working_dtype(input.dtype)
    scale, zero_point = (as_dtype(each.detach() if is_tensor(each) else each, dtype) for each in (scale, zero_point))
    if ((zero_point < low) | (zero_point > high)).any():
        raise RuntimeError("`zero_point` must be between `quant_min` and `quant_max`.")
    levels = round(cast(input.detach(), dtype) * (1 / scale)) + zero_point
    value = cast((clamp(levels, low, high) - zero_point) * scale, input.dtype)
    return with_gradient_of(masked_fill(input, (levels < low) | (levels > high), 0), value)


@op(method=False)
def fake_quantize_per_tensor_affine(
    input: Tensor, scale: Any, zero_point: Any, quant_min: int, quant_max: int
) -> Tensor:
    scale, zero_point = (each.reshape([]) if is_tensor(each) else each for each in (scale, zero_point))
    return _on_grid(input, scale, zero_point, quant_min, quant_max)


@op(method=False)
def fake_quantize_per_channel_affine(
    input: Tensor, scale: Tensor, zero_point: Tensor, axis: int, quant_min: int, quant_max: int
) -> Tensor:
    axis = wrap_dim(axis, input.ndim)
    if scale.shape != [input.shape[axis]] or zero_point.shape != scale.shape:
        raise RuntimeError("scale and zero_point need one value for each channel of the input")
    shape = [-1] + [1] * (input.ndim - axis - 1)
    return _on_grid(input, scale.reshape(shape), zero_point.reshape(shape), quant_min, quant_max)
