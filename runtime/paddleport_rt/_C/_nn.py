"""`torch._C._nn`: what overrides of `Module.to` use, and the functions that captured graphs call by this name."""

from __future__ import annotations

from typing import Any

from .. import _functions as ops
from .._core.dtypes import is_tensor
from .._core.factories import destination
from ..nn.functional import gelu, linear, pad, scaled_dot_product_attention, softplus

__all__ = ["_parse_to", "gelu", "linear", "pad", "scaled_dot_product_attention", "softplus"]


def _parse_to(
    *args: Any,
    device: Any = None,
    dtype: Any = None,
    tensor: Any = None,
    non_blocking: bool = False,
    memory_format: Any = None,
) -> tuple[Any, Any, bool, Any]:
    like = next(filter(is_tensor, (*args, tensor)), None)
    device, dtype = destination(args, device, dtype) if like is None else (like.device, like.dtype)
    non_blocking = next((each for each in args if isinstance(each, bool)), non_blocking)
    return None if device is None else ops.device(device), dtype, non_blocking, memory_format
