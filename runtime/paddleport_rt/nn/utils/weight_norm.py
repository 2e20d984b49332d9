"""A weight as a magnitude times a direction."""

from __future__ import annotations

from typing import Any

from ... import _functions as ops
from ... import linalg
from ..._core import higher_order
from ..._core.aliases import native_detach
from ..._core.dims import is_empty
from ..._core.dtypes import Tensor
from ..._core.second_order import fused_kernel, is_recording
from ..._cpu.sums import summed
from ..._ops.elementwise.operands import is_wide_float
from ..modules.module import Module
from ..parameter import Parameter
from ._weight_hooks import bake, take_hook, take_parameter

__all__ = ["WeightNorm", "remove_weight_norm", "weight_norm"]


def magnitude(weight: Tensor, dim: int) -> Tensor:
    """The norm of each slice along `dim`; for -1, as in torch, of the whole weight."""
    if dim == -1:
        return linalg.vector_norm(weight)
    others = [other for other in range(weight.ndim) if other != dim % weight.ndim]
    return linalg.vector_norm(weight, dim=others, keepdim=True) if others else ops.abs(weight)


def rescaled(g: Tensor, v: Tensor, dim: int) -> Tensor:
    has_kernel = dim in (0, v.ndim - 1) and v.ndim > 1 and is_wide_float(v) and g.dtype is v.dtype
    if not (has_kernel and is_recording(v)) or is_empty(v) or g.ndim != v.ndim:
        return v * (g / magnitude(v, dim))
    norms = magnitude(native_detach(v), dim)

    def gradients(grad: Tensor, g: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        """The second derivative of torch's kernel takes the norms as constants, and so does this one's."""
        higher_order.lopsided_gradients += 1
        along = summed(grad * v, [other for other in range(v.ndim) if other != dim], True) / norms
        return along, (grad - v * (along / norms)) * (g / norms)

    return fused_kernel(lambda g, v: v * (g / norms), gradients, g, v, grad_kernel=gradients)


class WeightNorm:
    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def compute_weight(self, module: Module) -> Tensor:
        return rescaled(getattr(module, f"{self.name}_g"), getattr(module, f"{self.name}_v"), self.dim)

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module))

    @staticmethod
    def apply(module: Module, name: str, dim: int | None) -> WeightNorm:
        hook, weight = WeightNorm(name, dim), take_parameter(module, WeightNorm, name)
        module.register_parameter(f"{name}_g", Parameter(magnitude(weight, hook.dim)))
        module.register_parameter(f"{name}_v", Parameter(weight))
        module.register_forward_pre_hook(hook)
        hook(module, ())
        return hook

    def remove(self, module: Module) -> None:
        bake(module, self.name, self.compute_weight(module), "_g", "_v")


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    WeightNorm.apply(module, name, dim)
    return module


def remove_weight_norm(module: Module, name: str = "weight") -> Module:
    take_hook(module, WeightNorm, name).remove(module)
    return module
