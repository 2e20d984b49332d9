"""The tensor methods that start, observe or cut off a backward pass. Their machinery loads on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._core.dtypes import Tensor
from .._core.registry import op, register


def backward(
    input: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Sequence[Tensor] | None = None,
) -> None:
    from ..autograd import _engine

    _engine.backward(input, gradient, retain_graph, create_graph, inputs=inputs)


register("backward", backward, function=False)  # an operation would start again after a missing kernel


@op(function=False)
def register_hook(input: Tensor, hook: Callable[[Tensor], Tensor | None]) -> Any:
    from ..autograd import _hooks

    return _hooks.register_hook(input, hook)


@op(function=False)
def register_post_accumulate_grad_hook(input: Tensor, hook: Callable[[Tensor], None]) -> Any:
    from ..autograd import _hooks

    return _hooks.register_post_accumulate_grad_hook(input, hook)


@op(function=False)
def retain_grad(input: Tensor) -> None:
    from ..autograd import _hooks

    _hooks.retain_grad(input)


@op()
def detach_(input: Tensor) -> Tensor:
    from ..autograd import _in_place

    _in_place.detach(input)
    return input
