"""A weight divided by its largest singular value, which power iteration estimates."""

from __future__ import annotations

from typing import Any

import paddle

from ... import _functions as ops
from ... import method
from ..._core.dtypes import Tensor
from .. import functional as F
from .. import init
from ..modules.conv import _ConvTransposeNd
from ..modules.module import Module
from ._weight_hooks import bake, take_hook, take_parameter

__all__ = ["SpectralNorm", "remove_spectral_norm", "spectral_norm"]


def output_dim(module: Module, dim: int | None) -> int:
    return int(isinstance(module, _ConvTransposeNd)) if dim is None else dim


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    return paddle.reshape(ops.movedim(weight, dim, 0) if dim else weight, [weight.shape[dim], -1])


def random_directions(matrix: Tensor, eps: float) -> list[Tensor]:
    return [F.normalize(init.normal_(method.new_empty(matrix, size)), dim=0, eps=eps) for size in matrix.shape]


def iterate(matrix: Tensor, first: Tensor, second: Tensor, count: int, eps: float) -> None:
    """Improve the left singular vector `first`, then the right one, in place."""
    with paddle.no_grad():
        for _ in range(count):
            method.copy_(first, F.normalize(ops.mv(matrix, second), dim=0, eps=eps))
            method.copy_(second, F.normalize(ops.mv(matrix.T, first), dim=0, eps=eps))


def singular_value(matrix: Tensor, u: Tensor, v: Tensor) -> Tensor:
    # Copies, because a second call before the backward pass updates the vectors.
    return ops.vdot(u.clone(), ops.mv(matrix, v.clone()))


class SpectralNorm:
    def __init__(self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12) -> None:
        if n_power_iterations <= 0:
            raise ValueError(f"Expected n_power_iterations to be positive, but got {n_power_iterations}")
        self.name, self.n_power_iterations, self.dim, self.eps = name, n_power_iterations, dim, eps

    def reshape_weight_to_matrix(self, weight: Tensor) -> Tensor:
        return as_matrix(weight, self.dim)

    def compute_weight(self, module: Module, do_power_iteration: bool) -> Tensor:
        weight, u, v = (getattr(module, self.name + suffix) for suffix in ("_orig", "_u", "_v"))
        matrix = self.reshape_weight_to_matrix(weight)
        iterate(matrix.T, v, u, self.n_power_iterations * do_power_iteration, self.eps)
        return weight / singular_value(matrix, u, v)

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))

    @staticmethod
    def apply(module: Module, name: str, n_power_iterations: int, dim: int, eps: float) -> SpectralNorm:
        hook, weight = SpectralNorm(name, n_power_iterations, dim, eps), take_parameter(module, SpectralNorm, name)
        module.register_parameter(f"{name}_orig", weight)
        setattr(module, name, weight.detach())  # on the same memory, so that initialising it still works
        for suffix, vector in zip(("_u", "_v"), random_directions(as_matrix(weight, dim), eps)):
            module.register_buffer(name + suffix, vector)
        module.register_forward_pre_hook(hook)
        return hook

    def remove(self, module: Module) -> None:
        bake(module, self.name, self.compute_weight(module, False), "_orig", "_u", "_v")


def spectral_norm(
    module: Module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Module:
    SpectralNorm.apply(module, name, n_power_iterations, output_dim(module, dim), eps)
    return module


def remove_spectral_norm(module: Module, name: str = "weight") -> Module:
    take_hook(module, SpectralNorm, name).remove(module)
    return module
