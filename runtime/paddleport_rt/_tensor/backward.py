"""Paddle's own `backward`, run as one of the runtime's passes."""

from __future__ import annotations

import functools
from typing import Any

import paddle

from .._core import reusable_nodes
from .._core.dtypes import COMPLEX, Tensor, kind
from .._late_ops.gradients import backward

_paddle_backward = paddle.Tensor.backward


@functools.wraps(_paddle_backward)
def run(self: Tensor, *args: Any, **kwargs: Any) -> None:
    if len(args) > 2 or not kwargs.keys().isdisjoint(("gradient", "create_graph", "inputs")):
        backward(self, *args, **kwargs)
        return
    seed = args[0] if args else kwargs.get("grad_tensor")
    if self.stop_gradient or (seed is None and kind(self.dtype) == COMPLEX):
        backward(self)  # which raises, where Paddle would do nothing, or leave out the imaginary part
    retain_graph = args[1] if len(args) == 2 else kwargs.get("retain_graph")
    if not retain_graph and reusable_nodes.is_any_in_graph_of([self]):
        retain_graph, args, kwargs = True, args[:1], kwargs | {"retain_graph": True}
    from ..autograd import _engine as engine

    if retain_graph and engine.has_py_layers([self]):
        backward(self, paddle.ones_like(self) if seed is None else seed, True)
    else:
        engine.run_whole([self], retain_graph, lambda: _paddle_backward(self, *args, **kwargs))
