"""A function run once at a point, from which its derivatives there are taken."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle

from .. import _functions as ops
from .._core.dtypes import COMPLEX, Tensor, cast, kind
from .._core.errors import refuse
from .._core.grads import as_dense
from .._core.promotion import to_floating
from ._engine import grad
from .grad_mode import enable_grad, flagged
from .variable import Variable


def track(tensor: Tensor, keep_history: bool) -> Tensor:
    """A tensor with the same values and its own node in the graph, to differentiate with respect to."""
    if keep_history and not tensor.stop_gradient:
        return paddle.assign(tensor)
    return Variable(tensor, requires_grad=True)


def _pull_back(outputs: Sequence[Tensor], inputs: Sequence[Tensor], vectors: Any, graph: bool, strict: bool) -> Any:
    pairs = [(output, vector) for output, vector in zip(outputs, vectors, strict=True) if not output.stop_gradient]
    found = [None] * len(inputs)
    if pairs:
        sources, seeds = zip(*pairs)
        found = grad(sources, inputs, seeds, retain_graph=True, create_graph=graph, allow_unused=True)
    if strict and (len(pairs) < len(outputs) or any(each is None for each in found)):
        raise RuntimeError("an output does not depend on one of the inputs, which strict=True forbids")
    return tuple(paddle.zeros_like(input) if each is None else each for each, input in zip(found, inputs))


class Linearization:
    def __init__(self, inputs: Sequence[Tensor], outputs: Sequence[Tensor], graph: bool, strict: bool = False) -> None:
        self.inputs, self.outputs, self.graph, self.strict = inputs, outputs, graph, strict

    def settle(self, tensor: Tensor) -> Tensor:
        return tensor if self.graph else tensor.detach()

    def vjp(self, vectors: Sequence[Tensor | None]) -> tuple[Tensor, ...]:
        return _pull_back(self.outputs, self.inputs, vectors, self.graph, self.strict)

    @enable_grad()
    def jvp(self, tangents: Sequence[Tensor | None], forward_mode: bool = False) -> tuple[Tensor, ...]:
        """A vector-Jacobian product is linear in its vector, so differentiating it gives the JVP."""
        vectors = [track(paddle.zeros_like(to_floating(output)), False) for output in self.outputs]
        with flagged("in_forward_mode", forward_mode), flagged("in_jvp", forward_mode):
            products = _pull_back(self.outputs, self.inputs, vectors, True, self.strict)
        found = _pull_back(products, vectors, tangents, self.graph, False)
        return tuple(cast(each, output.dtype) for each, output in zip(found, self.outputs))

    @enable_grad()
    def jacobian(self, forward_mode: bool = False) -> tuple[tuple[Tensor, ...], ...]:
        """One block for each output and input. It has the input's dtype, or in forward mode the output's."""
        if forward_mode and any(kind(each.dtype) == COMPLEX for each in (*self.inputs, *self.outputs)):
            refuse("a Jacobian in forward mode", "it takes real tensors only; use view_as_real and view_as_complex")

        def block(rows: Tensor, output: Tensor) -> Tensor:
            return ops.reshape(cast(rows, output.dtype) if forward_mode else rows, [*output.shape, *rows.shape[1:]])

        with flagged("in_forward_mode", forward_mode):
            return tuple(tuple(block(rows, output) for rows in self.rows_of(output)) for output in self.outputs)

    def rows_of(self, output: Tensor) -> tuple[Tensor, ...]:
        """For each input, the gradients of the output's elements, stacked."""
        positions = paddle.reshape(paddle.arange(count := math.prod(output.shape)), output.shape)
        units = (cast(positions == at, output.dtype) for at in range(count))
        rows = [_pull_back([output], self.inputs, [unit], self.graph, self.strict) for unit in units]
        if not rows:
            return tuple(paddle.zeros([0, *each.shape], each.dtype) for each in self.inputs)
        return tuple(paddle.stack([*map(as_dense, part)]) for part in zip(*rows))
