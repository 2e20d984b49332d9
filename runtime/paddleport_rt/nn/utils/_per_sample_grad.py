"""Per-sample gradients, which Opacus uses. Each sample runs alone, on its own copy of the weights."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ... import _functions as ops
from ... import method
from ..._core.dtypes import Tensor
from ...utils._pytree import tree_leaves, tree_map, tree_map_only
from .stateless import functional_call

__all__ = ["call_for_per_sample_grads"]


def call_for_per_sample_grads(
    module: Any, *, batch_size: int | None = None, loss_reduction: str = "sum", batch_first: bool = True
) -> Callable[..., Any]:
    if loss_reduction not in ("sum", "mean"):
        raise RuntimeError(f"loss_reduction must be 'sum' or 'mean', not {loss_reduction!r}")
    if any(getattr(each, "grad_sample", None) is not None for each in module.parameters()):
        raise RuntimeError("a parameter still has a grad_sample; set it to None before the next call")
    dim = 0 if batch_first else 1

    @functools.wraps(module.forward)
    def call(*args: Any, **kwargs: Any) -> Any:
        count = batch_size or next(each for each in tree_leaves((args, kwargs)) if ops.is_tensor(each)).shape[dim]

        def keep(parameter: Any, gradient: Tensor) -> None:
            gradient, before = gradient * (count if loss_reduction == "mean" else 1), vars(parameter).get("grad_sample")
            parameter.grad_sample = gradient if before is None else before + gradient

        copies = {}
        for name, parameter in module.named_parameters():
            if not parameter.stop_gradient:
                copies[name] = method.requires_grad_(ops.stack([parameter.detach()] * count))
                method.register_hook(copies[name], functools.partial(keep, parameter))
        results = []
        for at in range(count):
            sample = tree_map_only(Tensor, functools.partial(ops.narrow, dim=dim, start=at, length=1), (args, kwargs))
            results.append(functional_call(module, {name: each[at] for name, each in copies.items()}, *sample))
        return tree_map(lambda *parts: ops.cat(parts, dim), *results)

    return call
