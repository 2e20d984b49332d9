"""The tensor methods that start or observe a backward pass. Their machinery loads on first use."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import paddle

from .._core import lasting
from .._core.dtypes import Tensor
from .._core.registry import op
from .._root import rt

_paddle_backward = paddle.Tensor.backward


@op(function=False)
def backward(
    input: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Sequence[Tensor] | None = None,
) -> None:
    rt.autograd.backward(input, gradient, retain_graph, create_graph, inputs=inputs)


@op(function=False)
def register_hook(input: Tensor, hook: Callable[[Tensor], Tensor | None]) -> Any:
    return rt.autograd._hooks.register_hook(input, hook)


@op(function=False)
def register_post_accumulate_grad_hook(input: Tensor, hook: Callable[[Tensor], None]) -> Any:
    return rt.autograd._hooks.register_post_accumulate_grad_hook(input, hook)


@op(function=False)
def retain_grad(input: Tensor) -> None:
    rt.autograd._hooks.retain_grad(input)


def install() -> None:
    """Run Paddle's own `backward` as one of the runtime's passes.

    The usual fallback would answer an error half way through the graph by starting again.
    """

    @functools.wraps(_paddle_backward)
    def run(self: Tensor, *args: Any, **kwargs: Any) -> None:
        if len(args) > 2 or not kwargs.keys().isdisjoint(("gradient", "create_graph", "inputs")):
            backward(self, *args, **kwargs)
        else:
            retain_graph = args[1] if len(args) == 2 else kwargs.get("retain_graph")
            if not retain_graph and lasting.are_behind([self]):
                retain_graph, args, kwargs = True, args[:1], kwargs | {"retain_graph": True}
            engine = rt.autograd._engine
            if retain_graph and engine.has_py_layers([self]):
                seed = args[0] if args else kwargs.get("grad_tensor")
                backward(self, paddle.ones_like(self) if seed is None else seed, True)
            else:
                engine.run_whole([self], retain_graph, lambda: _paddle_backward(self, *args, **kwargs))

    paddle.Tensor.backward = run
