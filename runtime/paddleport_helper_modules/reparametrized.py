"""Weights that are computed before each call. Paddle's keep them in other shapes and under other names."""

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn


def _compute_before_calls(module: Any, name: str, compute: Any) -> None:
    def hook(layer: Any, inputs: Any) -> None:
        vars(layer)[name] = compute(layer)

    del module._parameters[name]
    vars(module)[f"_{name}_hook"] = module.register_forward_pre_hook(hook), compute


def _length(weight: Any, dim: int | None) -> Any:
    """Over all other dimensions."""
    others = None if dim in (None, -1) else [axis for axis in range(weight.ndim) if axis != dim]
    return weight.square().sum(others, keepdim=others is not None).sqrt() if others != [] else weight.abs()


def weight_norm(module: Any, name: str = "weight", dim: int | None = 0) -> Any:
    weight = getattr(module, name).detach()

    def compute(layer: Any) -> Any:
        direction = getattr(layer, f"{name}_v")
        return direction * (getattr(layer, f"{name}_g") / _length(direction, dim))

    _compute_before_calls(module, name, compute)
    module.add_parameter(f"{name}_g", nn.Parameter(_length(weight, dim)))
    module.add_parameter(f"{name}_v", nn.Parameter(weight))
    vars(module)[name] = compute(module)
    return module


def remove_weight_norm(module: Any, name: str = "weight") -> Any:
    if f"_{name}_hook" not in vars(module):
        raise ValueError(f"{type(module).__name__} has no weight norm on {name!r}")
    handle, compute = vars(module).pop(f"_{name}_hook")
    weight = compute(module).detach()
    handle.remove()
    del vars(module)[name], module._parameters[f"{name}_g"], module._parameters[f"{name}_v"]
    module.add_parameter(name, nn.Parameter(weight))
    return module


def spectral_norm(module: Any, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12) -> Any:
    weight = getattr(module, name)
    rows = int(isinstance(module, (nn.Conv1DTranspose, nn.Conv2DTranspose, nn.Conv3DTranspose)))

    def compute(layer: Any) -> Any:
        original, u, v = (getattr(layer, f"{name}_{end}") for end in ("orig", "u", "v"))
        matrix = original.moveaxis(rows, 0).flatten(1)
        for _ in range(n_power_iterations * layer.training):
            v[...] = F.normalize(u @ matrix.detach(), axis=0, epsilon=eps)
            u[...] = F.normalize(matrix.detach() @ v, axis=0, epsilon=eps)
        return original / u.clone().dot(matrix @ v.clone())

    _compute_before_calls(module, name, compute)
    module.add_parameter(f"{name}_orig", weight)
    for end, size in zip("uv", weight.moveaxis(rows, 0).flatten(1).shape):
        module.register_buffer(f"{name}_{end}", F.normalize(paddle.randn([size], weight.dtype), axis=0, epsilon=eps))
    vars(module)[name] = weight.detach()
    return module
