"""Writing into an existing tensor: in-place variants and `out=`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .dtypes import Tensor, cast
from .kernels import map_tensors, tensors_in
from .promotion import can_cast


def write(target: Tensor, value: Tensor) -> Tensor:
    """Store a value of the target's shape and dtype, so that aliases see it and gradients follow it."""
    if 0 not in target.shape:
        if target.ndim:
            target[...] = value
        else:
            paddle.assign(value, target)
    return target


def _check_cast(result: Tensor, target: Tensor) -> None:
    if not can_cast(result.dtype, target.dtype):
        raise RuntimeError(f"result type {result.dtype} can't be cast to the desired output type {target.dtype}")


def call_in_place(function: Callable[..., Tensor], target: Tensor, args: Any, kwargs: dict[str, Any]) -> Tensor:
    old = target
    if paddle.is_grad_enabled() and not all(tensor.stop_gradient for tensor in tensors_in((target, args, kwargs))):
        old = target.clone()  # the backward pass may need the values that are about to be overwritten
        args, kwargs = map_tensors(lambda tensor: old if tensor is target else tensor, (args, kwargs))
    result = function(old, *args, **kwargs)
    _check_cast(result, target)
    if result.shape != target.shape:
        raise RuntimeError(f"output with shape {list(target.shape)} doesn't match the broadcast shape {result.shape}")
    return write(target, cast(result, target.dtype))


def write_out(out: Any, result: Any) -> Any:
    """Fill `out=`, resizing it as torch does."""
    if isinstance(result, (list, tuple)):
        return getattr(result, "_make", type(result))(write_out(*pair) for pair in zip(out, result, strict=True))
    _check_cast(result, out)
    if out.shape == result.shape:
        return write(out, cast(result, out.dtype))
    cast(result, out.dtype).clone()._share_underline_tensor_to(out)
    return out
