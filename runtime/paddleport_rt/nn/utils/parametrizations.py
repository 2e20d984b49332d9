"""Ready-made parametrizations."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ... import _functions as ops
from ... import linalg
from ..._core.dims import wrap_dim
from ..._core.dtypes import COMPLEX, Tensor, is_tensor, kind
from .. import functional as F
from ..modules.module import Module
from .parametrize import register_parametrization
from .spectral_norm import as_matrix, iterate, output_dim, random_directions, singular_value
from .weight_norm import magnitude, rescaled

__all__ = ["_Orthogonal", "_SpectralNorm", "_WeightNorm", "orthogonal", "spectral_norm", "weight_norm"]


def _tensor_of(module: Module, name: str) -> Tensor:
    tensor = getattr(module, name, None)
    if not is_tensor(tensor):
        raise ValueError(f"{name!r} is neither a parameter nor a buffer of {module}")
    return tensor


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return rescaled(weight_g, weight_v, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return magnitude(weight, self.dim), weight


def _accept_hook_based_keys(name: str, state_dict: dict[str, Any], prefix: str, *_: Any) -> None:
    old_keys = [f"{prefix}{name}_{part}" for part in "gv"]
    if all(key in state_dict for key in old_keys):
        for index, key in enumerate(old_keys):
            state_dict[f"{prefix}parametrizations.{name}.original{index}"] = state_dict.pop(key)


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module._register_load_state_dict_pre_hook(functools.partial(_accept_hook_based_keys, name))
    return module


class _SpectralNorm(Module):
    _WARM_UP_ITERATIONS = 15

    def __init__(self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12) -> None:
        super().__init__()
        if n_power_iterations <= 0:
            raise ValueError(f"Expected n_power_iterations to be positive, but got {n_power_iterations}")
        self.n_power_iterations, self.dim, self.eps = n_power_iterations, wrap_dim(dim, weight.ndim), eps
        if weight.ndim > 1:
            matrix = as_matrix(weight, self.dim)
            for name, vector in zip(("_u", "_v"), random_directions(matrix, eps)):
                self.register_buffer(name, vector)
            iterate(matrix, self._u, self._v, self._WARM_UP_ITERATIONS, eps)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return F.normalize(weight, dim=0, eps=self.eps)
        matrix = as_matrix(weight, self.dim)
        iterate(matrix, self._u, self._v, self.n_power_iterations * self.training, self.eps)
        return weight / singular_value(matrix, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Module:
    norm = _SpectralNorm(_tensor_of(module, name), n_power_iterations, output_dim(module, dim), eps)
    return register_parametrization(module, name, norm)


def _nearest_orthogonal(matrix: Tensor) -> Tensor:
    """The Q of the QR decomposition whose R has a positive diagonal."""
    q, r = linalg.qr(matrix)
    return q * ops.unsqueeze(ops.sgn(ops.diagonal(r, 0, -2, -1)), -2)


def _is_orthogonal(matrix: Tensor) -> bool:
    gram, rows = ops.matmul(ops.adjoint(matrix), matrix), matrix.shape[-2]
    return ops.allclose(gram, ops.eye(gram.shape[-1], dtype=gram.dtype), atol=10 * rows * ops.finfo(gram.dtype).eps)


def _on_tall(function: Callable[[Tensor], Tensor], matrix: Tensor) -> Tensor:
    if matrix.shape[-2] >= matrix.shape[-1]:
        return function(matrix)
    return ops.transpose(function(ops.transpose(matrix, -2, -1)), -2, -1)


class _Orthogonal(Module):
    def __init__(self, weight: Tensor, orthogonal_map: str, *, use_trivialization: bool = True) -> None:
        super().__init__()
        if orthogonal_map == "householder" and kind(weight.dtype) == COMPLEX:
            raise ValueError("orthogonal_map='householder' needs a real weight")
        self.shape, self.orthogonal_map = tuple(weight.shape), orthogonal_map
        if use_trivialization:
            self.register_buffer("base", None)

    def forward(self, X: Tensor) -> Tensor:
        return _on_tall(self._map, X)

    def right_inverse(self, Q: Tensor) -> Tensor:
        if tuple(Q.shape) != self.shape:
            raise ValueError(f"the assigned value has shape {tuple(Q.shape)}, and the weight has {self.shape}")
        return _on_tall(self._rebase if hasattr(self, "base") else self._reflectors, Q)

    def _map(self, free: Tensor) -> Tensor:
        rows, columns = free.shape[-2:]
        if self.orthogonal_map == "householder":
            below = ops.tril(free, -1)
            q = linalg.householder_product(below, 2 / (1 + ops.sum(below * below, -2)))
            q = q * ops.unsqueeze(ops.trunc(ops.diagonal(free.detach(), 0, -2, -1)), -2)  # the diagonal holds signs
        else:
            lower = F.pad(ops.tril(free), (0, rows - columns))
            skew, identity = lower - ops.adjoint(lower), ops.eye(rows, dtype=free.dtype)
            by_exponential = self.orthogonal_map == "matrix_exp"
            q = ops.matrix_exp(skew) if by_exponential else linalg.solve(identity - skew / 2, identity + skew / 2)
            q = q[..., :columns]
        return ops.matmul(self.base, q) if hasattr(self, "base") else q

    def _reflectors(self, q: Tensor) -> Tensor:
        if self.orthogonal_map != "householder":
            raise NotImplementedError("With use_trivialization=False only the householder map can be assigned to.")
        packed, scales = ops.geqrf(q)
        signs = ops.sign(ops.diagonal(packed, 0, -2, -1))
        return ops.diagonal_scatter(packed, ops.where(scales == 0, -signs, signs), 0, -2, -1)

    def _rebase(self, q: Tensor) -> Tensor:
        """Keep `q`, completed to a square, as the base, and return the point that maps to the identity."""
        *batch, rows, columns = q.shape
        if rows > columns:
            self.base = _nearest_orthogonal(ops.cat([q, ops.randn(*batch, rows, rows - columns, dtype=q.dtype)], -1))
        else:
            self.base = q.clone() if _is_orthogonal(q) else _nearest_orthogonal(q)
        return ops.zeros_like(q) - ops.eye(rows, columns, dtype=q.dtype)


def orthogonal(
    module: Module, name: str = "weight", orthogonal_map: str | None = None, *, use_trivialization: bool = True
) -> Module:
    weight = _tensor_of(module, name)
    if weight.ndim < 2:
        raise ValueError(f"an orthogonal weight needs two dimensions or more, not {weight.ndim}")
    if orthogonal_map is None:
        square = weight.shape[-2] == weight.shape[-1]
        orthogonal_map = "matrix_exp" if square or kind(weight.dtype) == COMPLEX else "householder"
    if orthogonal_map not in ("matrix_exp", "cayley", "householder"):
        raise ValueError(f"unknown orthogonal_map {orthogonal_map!r}; choose householder, cayley or matrix_exp")
    parametrization = _Orthogonal(weight, orthogonal_map, use_trivialization=use_trivialization)
    return register_parametrization(module, name, parametrization, unsafe=True)
