"""Clipping gradients in place."""

from __future__ import annotations

from typing import Any

import paddle

from ... import _functions as ops
from ... import linalg, method
from ..._core.dtypes import Tensor, is_tensor

__all__ = ["clip_grad_norm", "clip_grad_norm_", "clip_grad_value_", "clip_grads_with_norm_", "get_total_norm"]

Tensors = Any  # a Tensor, or an iterable of them


def _listed(tensors: Tensors) -> list[Tensor]:
    return [tensors] if is_tensor(tensors) else list(tensors)


def _gradients(parameters: Tensors) -> list[Tensor]:
    return [grad for parameter in _listed(parameters) if (grad := parameter.grad) is not None]


def get_total_norm(
    tensors: Tensors, norm_type: float | str = 2.0, error_if_nonfinite: bool = False, foreach: bool | None = None
) -> Tensor:
    order = float(norm_type)
    with paddle.no_grad():
        norms = [linalg.vector_norm(tensor, order) for tensor in _listed(tensors)]
        total = linalg.vector_norm(ops.stack(norms), order) if norms else ops.zeros(())
    if error_if_nonfinite and not ops.isfinite(total):
        raise RuntimeError(f"cannot clip the gradients: their {order}-norm is non-finite")
    return total


def clip_grads_with_norm_(
    parameters: Tensors, max_norm: float, total_norm: Tensor, foreach: bool | None = None
) -> None:
    with paddle.no_grad():
        factor = ops.clamp(float(max_norm) / (total_norm + 1e-6), max=1.0)
        for grad in _gradients(parameters):
            method.mul_(grad, factor)


def clip_grad_norm_(
    parameters: Tensors,
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    parameters = _listed(parameters)
    total = get_total_norm(_gradients(parameters), norm_type, error_if_nonfinite)
    clip_grads_with_norm_(parameters, max_norm, total)
    return total


clip_grad_norm = clip_grad_norm_


def clip_grad_value_(parameters: Tensors, clip_value: float, foreach: bool | None = None) -> None:
    with paddle.no_grad():
        for grad in _gradients(parameters):
            method.clamp_(grad, -float(clip_value), float(clip_value))
