"""What most layers do when they are built and printed."""

from __future__ import annotations

import math
from typing import Any

from ... import _functions as ops
from ..._core.dtypes import Tensor
from .. import init
from ..parameter import Parameter


def store(module: Any, **settings: Any) -> None:
    for name, value in settings.items():
        setattr(module, name, value)


def describe(module: Any, *names: str) -> str:
    return ", ".join(f"{name}={getattr(module, name)}" for name in names)


def describe_changed(module: Any, **defaults: Any) -> str:
    """The settings that differ from their defaults, each after a comma."""
    return "".join(f", {describe(module, name)}" for name, usual in defaults.items() if getattr(module, name) != usual)


def new_parameter(*shape: int, device: Any, dtype: Any, present: bool = True) -> Any:
    return Parameter(ops.empty(shape, device=device, dtype=dtype)) if present else None


def add_weight_and_bias(module: Any, shape: Any, weight: bool, bias: bool, device: Any, dtype: Any) -> None:
    """The scale and shift of a normalisation layer."""
    module.register_parameter("weight", new_parameter(*shape, device=device, dtype=dtype, present=weight))
    module.register_parameter("bias", new_parameter(*shape, device=device, dtype=dtype, present=weight and bias))


def reset_to_identity(weight: Tensor | None, bias: Tensor | None = None) -> None:
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)


def reset_uniformly(fan: int, *tensors: Tensor | None) -> None:
    """torch's default for linear maps of every kind: uniform within 1 / sqrt(fan)."""
    bound = 1 / math.sqrt(fan) if fan else 0
    for tensor in tensors:
        if tensor is not None and 0 not in tensor.shape:
            init.uniform_(tensor, -bound, bound)
